// A worker process. The supervisor sends the settings and gets the worker's description of itself; then it sends a
// group's number and gets its records, until it hangs up. Only one of the two runs at a time.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "harness/device/device.hpp"
#include "harness/device/selection.hpp"
#include "harness/format/channel.hpp"
#include "harness/machine.hpp"
#include "harness/measure.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/run/threads.hpp"

namespace sparsemark::detail {
namespace {

struct Start {
  Settings settings;
  int threads = 0;
  SPARSEMARK_FIELDS(settings, threads)
};

struct Task {
  std::size_t number = 0;
  std::string input;
  SPARSEMARK_FIELDS(number, input)
};

struct Reply {
  RunEvent event;
  std::optional<std::string> error{};
  SPARSEMARK_FIELDS(event, error)
};

class WorkerProcess : public Worker {
 public:
  WorkerProcess(const Settings& settings, int threads) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (process_ = fork()) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
    if (process_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(ends[1], Channel::worker_descriptor);
      fcntl(Channel::worker_descriptor, F_SETFD, 0);
      dup2(STDERR_FILENO, STDOUT_FILENO);  // What a library prints must not end up among the results.
      restart_with_threads(threads, settings.bind, {"sparsemark", worker_command});
    }
    close(ends[1]);
    channel_ = std::make_unique<Channel>(ends[0]);
    channel_->send(Start{settings, threads});
    const auto reply = channel_->receive<Reply>();
    if (!reply || reply->error) {
      const std::string ending = finish();
      throw device::Unavailable(reply ? *reply->error : "a worker " + ending + " while starting");
    }
    description_ = reply->event.worker.value();
  }
  ~WorkerProcess() override {
    if (channel_) finish();
  }
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  const WorkerDescription& description() const override { return description_; }
  bool alive() const override { return channel_ != nullptr; }

  std::vector<Record> measure(std::size_t number, const Group& group) override {
    channel_->send(Task{number, group.input()});
    const auto reply = channel_->receive<Reply>();
    if (!reply) return unmeasured_group(group, Status::failed, "the worker " + finish() + " on this input");
    if (reply->error) throw std::runtime_error(*reply->error);
    return reply->event.records;
  }

 private:
  /// Hangs up, waits, and says how the process ended.
  std::string finish() {
    channel_.reset();
    int ending = 0;
    waitpid(process_, &ending, 0);
    if (WIFSIGNALED(ending))
      return fmt::format("died of signal {} ({})", WTERMSIG(ending), strsignal(WTERMSIG(ending)));
    return fmt::format("exited with status {}", WEXITSTATUS(ending));
  }

  std::unique_ptr<Channel> channel_;
  pid_t process_ = 0;
  WorkerDescription description_;
};

}  // namespace

std::unique_ptr<Worker> start_worker(const Settings& settings, int threads) {
  return std::make_unique<WorkerProcess>(settings, threads);
}

WorkerDescription describe_worker(const Plan& plan) {
  if (thread_affinity().back().empty()) {
    throw std::runtime_error("OpenMP gave fewer threads than were asked for; is OMP_THREAD_LIMIT set?");
  }
  const auto variable = [](const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; };
  WorkerDescription self{{0, thread_affinity(), variable("OMP_PROC_BIND"), variable("OMP_PLACES"), usable_caches()},
                         {{}, plan.peer_versions(), {}}};
  if (device::is_gpu()) {
    const GpuDescription gpu = device::describe();
    self.platform.gpu = Gpu{gpu.name, gpu.driver, gpu.memory_bytes, gpu.caches.last_bytes(), gpu.multiprocessors};
    self.threads.gpu_address = device::selected().address;
  }
  return self;
}

void serve(const Plan& plan) {
  const Channel channel(Channel::worker_descriptor);
  std::optional<Start> start = channel.receive<Start>();
  if (!start) throw std::runtime_error("a worker is started by `sparsemark run`");
  start->settings.worker_threads = start->threads;

  std::optional<device::Session> session;
  std::vector<Group> groups;
  try {
    session.emplace();
    const WorkerDescription self = describe_worker(plan);
    groups = plan.groups(start->settings);
    channel.send(Reply{{self}});
  } catch (const std::exception& error) {
    return channel.send(Reply{{}, error.what()});
  }
  while (const auto task = channel.receive<Task>()) {
    if (task->number >= groups.size() || task->input != groups[task->number].input()) {
      return channel.send(Reply{{}, "the matrices that the SPECs name have changed during the run"});
    }
    // The temporary frees the group's input before the reply, and so before the next group loads.
    const std::vector<Record> records = measure_group(Group(std::move(groups[task->number])), start->settings);
    channel.send(Reply{{{}, {}, records}});
  }
}

}  // namespace sparsemark::detail
