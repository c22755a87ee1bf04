// Goes by the measured slowdown of each pair, where the published scheduler goes by each job's profile.

#include <map>
#include <utility>

#include "suites/coschedule/logic/policy.hpp"

namespace sparsemark::detail::coschedule {
namespace {

/// A job is added only if it raises the throughput by more than a pair's measurement may be off.
constexpr double least_gain = 0.02;
/// Work is worth this much more than its least cost, or running it at that cost would show no gain.
constexpr double margin = 0.2;

/// The mixes that can be made of the work that is left. The class of jobs with the most of it decides the makespan, so
/// a second of other work is worth about what it delays that class by, when it runs beside it.
class Mixes {
 public:
  Mixes(const Catalogue& catalogue, const Entries& waiting, const Entries& running)
      : catalogue_(catalogue), left_(catalogue.jobs.size()), worth_(catalogue.jobs.size(), 1) {
    std::map<Bound, double> by_class;
    for (const Entries* entries : {&waiting, &running}) {
      for (const Entry& entry : *entries) {
        const JobProfile& job = catalogue.jobs[entry.form.kind];
        left_[entry.form.kind] += entry.left * job.best().seconds;
        by_class[job.bound()] += entry.left * job.best().seconds;
        longest_ = std::max(longest_, entry.left * job.best().seconds);
      }
    }
    const auto less = [](const auto& a, const auto& b) { return a.second < b.second; };
    busiest_ = std::max_element(by_class.begin(), by_class.end(), less)->first;
    const int kinds = catalogue.slowdowns.beside.empty() ? 0 : static_cast<int>(left_.size());
    for (int kind = 0; kind < kinds; ++kind) {
      if (is_busiest(kind)) continue;
      const double pace = by_class[catalogue.jobs[kind].bound()] / by_class[busiest_];
      double delay = 0;
      for (int host = 0; host < kinds; ++host) {
        if (is_busiest(host)) delay += left_[host] / by_class[busiest_] * least_delay(host, kind, pace);
      }
      // A class that has nearly as much left is nearly as pressing, however well it hides.
      worth_[kind] = std::clamp(delay + margin, pace, 1.0);
    }
  }

  bool is_busiest(int kind) const { return catalogue_.jobs[kind].bound() == busiest_; }

  /// Jobs that only wait hardly slow one another, so a pool of mostly those ends when its longest job does.
  bool longest_decides() const { return busiest_ == Bound::latency; }

  /// The best launch sizes, with their throughput. Every choice is tried, unless there are too many.
  std::pair<Entries, double> fastest_sizes(Entries mix) const {
    if (mix.size() > 3) return improve_each_size(std::move(mix));
    for (Entry& entry : mix) entry.form.launch = 0;
    std::pair<Entries, double> best{mix, 0};
    for (std::size_t carry = 0; carry < mix.size();) {
      if (const double rate = throughput(mix); rate > best.second) best = {mix, rate};
      for (carry = 0; carry < mix.size() && ++mix[carry].form.launch == launch_sizes; ++carry) {
        mix[carry].form.launch = 0;
      }
    }
    return best;
  }

 private:
  /// Coordinate descent, from the present sizes.
  std::pair<Entries, double> improve_each_size(Entries mix) const {
    double most = throughput(mix);
    for (double before = 0; most > before;) {
      before = most;
      for (Entry& entry : mix) {
        for (int launch = 0; launch < launch_sizes; ++launch) {
          const int kept = std::exchange(entry.form.launch, launch);
          const double rate = throughput(mix);
          if (rate <= most) entry.form.launch = kept;
          most = std::max(most, rate);
        }
      }
    }
    return {mix, most};
  }

  double urgency(const Entry& entry) const {
    const double share = entry.left * catalogue_.jobs[entry.form.kind].best().seconds / longest_;
    return longest_decides() ? std::max(0.1, share * share) : 1;
  }

  double slowdown(Form own, Form other) const { return catalogue_.slowdowns.beside[own.index()][other.index()]; }

  /// The seconds that `host` loses for each second of `guest`'s work, at the best launch sizes that let the guest
  /// keep `pace` times the host's speed.
  double least_delay(int host, int guest, double pace) const {
    double least = 1;
    for (int sizes = 0; sizes < launch_sizes * launch_sizes; ++sizes) {
      const Form a{host, sizes / launch_sizes};
      const Form b{guest, sizes % launch_sizes};
      if (slowdown(a, b) >= pace * slowdown(b, a)) least = std::min(least, (1 - 1 / slowdown(a, b)) * slowdown(b, a));
    }
    return std::max(0.0, least);
  }

  /// Σ worth/slowdown. Each companion is taken to add to a job's slowdown what it adds in a pair, which is exact for
  /// jobs that take turns and for jobs that do not meet.
  double throughput(const Entries& mix) const {
    double sum = 0;
    for (const Entry& one : mix) {
      const double alone = catalogue_.slowdowns.alone[one.form.index()];
      double slowed = alone;
      for (const Entry& other : mix)
        slowed += &other == &one ? 0 : std::max(0.0, slowdown(one.form, other.form) - alone);
      sum += urgency(one) * worth_[one.form.kind] / slowed;
    }
    return sum;
  }

  const Catalogue& catalogue_;
  std::vector<double> left_;  ///< seconds, by kind
  std::vector<double> worth_;
  double longest_ = 1e-9;  ///< the most seconds that one job has left
  Bound busiest_;
};

class PairAware : public Policy {
 public:
  explicit PairAware(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// A job of the busiest class always runs. Beside it goes whatever raises the throughput most. Where the
  /// longest job decides, no stream stays empty: a job that is put off would run after it.
  std::optional<Entry> next(const Entries& waiting, const Entries& running) override {
    const Mixes mixes(catalogue_, waiting, running);
    const auto is_busiest = [&](const Entry& entry) { return mixes.is_busiest(entry.form.kind); };
    const auto rank = [&](const Entry& entry) { return std::pair(is_busiest(entry), profile(entry).best().seconds); };
    if (running.empty()) {
      return *std::max_element(waiting.begin(), waiting.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
    }

    const bool forced = std::none_of(running.begin(), running.end(), is_busiest);
    std::optional<Entry> choice;
    double most = forced || mixes.longest_decides() ? 0 : mixes.fastest_sizes(running).second + least_gain;
    std::vector<bool> tried(catalogue_.jobs.size());
    for (const Entry& entry : waiting) {
      if (tried[entry.form.kind] || (forced && !is_busiest(entry))) continue;
      tried[entry.form.kind] = true;
      Entries mix = running;
      mix.push_back(entry);
      const auto [sized, rate] = mixes.fastest_sizes(mix);
      if (rate <= most) continue;
      most = rate;
      choice = sized.back();
    }
    return choice;
  }

  /// So a job narrows when a companion starts, and widens again when that ends.
  void resize(const Entries& waiting, Entries& running) override {
    if (running.size() == 1) running[0].form.launch = profile(running[0]).best_launch();
    if (running.size() > 1) running = Mixes(catalogue_, waiting, running).fastest_sizes(running).first;
  }

 private:
  const JobProfile& profile(const Entry& entry) const { return catalogue_.jobs[entry.form.kind]; }

  const Catalogue& catalogue_;
};

}  // namespace

std::unique_ptr<Policy> pair_aware_policy(const Catalogue& catalogue, const PolicyOptions& /*options*/) {
  return std::make_unique<PairAware>(catalogue);
}

}  // namespace sparsemark::detail::coschedule
