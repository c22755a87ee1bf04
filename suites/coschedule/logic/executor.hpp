#pragma once

#include <string>

#include "suites/coschedule/logic/catalogue.hpp"
#include "suites/coschedule/logic/policy.hpp"

namespace sparsemark::detail::coschedule {

struct Step {
  int job = 0;  ///< its place in the pool
  Form form;
  int number = 0;
};

/// The device as the executor sees it: queues that run at the same time, and a clock. No call waits for the device.
class Streams {
 public:
  virtual ~Streams() = default;

  virtual int count() const = 0;
  virtual double now() const = 0;

  /// If it throws, whatever it had queued still counts as a step.
  virtual void queue(int stream, const Step& step) = 0;

  /// Whether the oldest step on the stream has ended, in which case it is forgotten. If it throws, likewise.
  virtual bool retire(int stream) = 0;

  /// Called when there is nothing to queue and nothing to retire.
  virtual void idle() = 0;
};

/// What became of one job.
struct Course {
  int kind = 0;
  int stream = 0;
  double start = 0;
  std::vector<double> step_ends{};  ///< when the host saw each step end
  std::vector<int> step_launches{};
  std::string failure{};

  double end() const { return step_ends.back(); }
};

/// Keeps one job's stream fed. Queueing a whole job at once would fill the driver's queue, and block the one thread
/// that serves all streams. The first failure ends the job.
class Feeder {
 public:
  Feeder(Streams& streams, int stream, int job, int kind, double origin)
      : streams_(&streams), job_(job), origin_(origin), course_{kind, stream, streams.now() - origin} {}

  /// Retires what has ended and queues one step if there is room, up to `total` in all. Steps are numbered modulo
  /// `period`. Returns whether it did anything.
  bool turn(int launch, int total, int period) {
    const int before = queued() + ended();
    for (bool retired = true; retired && ended() < queued();) {
      attempt([&] { retired = streams_->retire(course_.stream); });
      if (retired) course_.step_ends.push_back(streams_->now() - origin_);
    }
    if (wants_more(total) && queued() - ended() < steps_in_flight) {
      attempt([&] { streams_->queue(course_.stream, {job_, {course_.kind, launch}, queued() % period}); });
      course_.step_launches.push_back(launch);
    }
    return queued() + ended() > before;
  }

  bool done(int total) const { return !wants_more(total) && ended() == queued(); }
  int ended() const { return static_cast<int>(course_.step_ends.size()); }
  const Course& course() const { return course_; }

 private:
  /// Enough to last while the other streams are served.
  static constexpr int steps_in_flight = 4;

  int queued() const { return static_cast<int>(course_.step_launches.size()); }
  bool wants_more(int total) const { return queued() < total && course_.failure.empty(); }

  template <class Call>
  void attempt(const Call& call) {
    try {
      call();
    } catch (const std::exception& error) {
      if (course_.failure.empty()) course_.failure = std::string("failed: ") + error.what();
    }
  }

  Streams* streams_;
  int job_;
  double origin_;
  Course course_;
};

/// By place in the pool. Times run from the start of the pool.
using Timeline = std::vector<Course>;

/// Runs every job once, from the calling thread, and returns when the streams are empty. A job that fails gives up its
/// stream and its resources, and the others go on.
Timeline execute(const Pool& pool, const Catalogue& catalogue, Policy& policy, Streams& streams);

double makespan(const Timeline& timeline);

/// Runs every form alone and beside every other, each time for at least `window` seconds, as jobs 0 and 1. Needs two
/// streams. Throws std::runtime_error if a job fails.
Slowdowns measure_slowdowns(const Catalogue& catalogue, Streams& streams, double window);

/// The use of compute and memory in each of `bins` equal parts of the makespan, from the steps that ran in it.
std::vector<Use> use_over_time(const Timeline& timeline, const Catalogue& catalogue, int bins);

}  // namespace sparsemark::detail::coschedule
