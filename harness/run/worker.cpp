#include "harness/run/worker.hpp"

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
#include "harness/machine.hpp"
#include "harness/measure.hpp"
#include "harness/run/threads.hpp"

namespace sparsemark::detail {
namespace {

/// Calls `field(name, member)` for each setting.
template <class SettingsType, class Field>
void for_each_field(SettingsType& settings, const Field& field) {
  field("suites", settings.suites);
  field("matrices", settings.matrices);
  field("variant", settings.variant);
  field("threads", settings.threads);
  field("bind", settings.bind);
  field("profile", settings.profile);
  field("cache", settings.cache);
  field("reorder", settings.reorder);
  field("precision", settings.precision);
  field("shard", settings.shard);
  field("repetitions", settings.repetitions);
  field("processes", settings.processes);
  field("ceilings", settings.ceilings);
}

}  // namespace

Json describe_worker(const Json& peer_versions, const std::vector<Cache>& caches) {
  const auto variable = [](const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; };
  Json self = {{"affinity", thread_affinity()},
               {"omp_proc_bind", variable("OMP_PROC_BIND")},
               {"omp_places", variable("OMP_PLACES")},
               {"usable_caches", Json::array()},
               {"peers", peer_versions},
               {"gpu", nullptr}};
  for (const Cache& cache : caches) {
    self["usable_caches"].push_back({{"level", cache.level}, {"bytes", cache.bytes}});
  }
  if (device::is_gpu()) {
    const GpuDescription gpu = device::describe();
    self["gpu"] = {{"name", gpu.name},
                   {"driver", gpu.driver},
                   {"memory_bytes", gpu.memory_bytes},
                   {"cache_bytes", gpu.caches.last_bytes()},
                   {"multiprocessors", gpu.multiprocessors}};
    self["gpu_address"] = device::selected().address;
  }
  return self;
}

void require_all_threads() {
  if (thread_affinity().back().empty())
    throw std::runtime_error("OpenMP gave fewer threads than were asked for; is OMP_THREAD_LIMIT set?");
}

Json to_json(const Settings& settings) {
  Json json;
  for_each_field(settings, [&](const char* name, const auto& member) { json[name] = member; });
  if (!settings.suite_options.empty()) json["suite_options"] = settings.suite_options;
  return json;
}

Worker::Worker(const Settings& settings, int threads) {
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
  Json request = to_json(settings);
  request["worker_threads"] = threads;
  channel_->send(request);
  const std::optional<Json> reply = channel_->receive();
  if (!reply) throw device::Unavailable("a worker " + finish() + " while starting");
  if (reply->is_string()) {
    finish();
    throw device::Unavailable(reply->get<std::string>());
  }
  description_ = *reply;
}

Worker::~Worker() {
  if (alive()) finish();
}

Json Worker::measure(std::size_t number, const Group& group) {
  channel_->send({{"number", number}, {"input", group.input()}});
  const std::optional<Json> records = channel_->receive();
  if (records && records->is_string()) throw std::runtime_error(records->get<std::string>());
  return records ? *records : unmeasured_group(group, status::failed, "the worker " + finish() + " on this input");
}

std::string Worker::finish() {
  channel_->close();
  int ending = 0;
  waitpid(std::exchange(process_, 0), &ending, 0);
  if (WIFSIGNALED(ending)) return fmt::format("died of signal {} ({})", WTERMSIG(ending), strsignal(WTERMSIG(ending)));
  return fmt::format("exited with status {}", WEXITSTATUS(ending));
}

void serve(const std::function<std::vector<Group>(const Settings&)>& plan, const std::function<Json()>& peer_versions) {
  const Channel channel(Channel::worker_descriptor);
  const std::optional<Json> request = channel.receive();
  if (!request) throw std::runtime_error("a worker is started by `sparsemark run`");
  Settings settings;
  for_each_field(settings, [&](const char* name, auto& member) { request->at(name).get_to(member); });

  settings.suite_options = request->value("suite_options", settings.suite_options);
  settings.worker_threads = request->at("worker_threads");

  std::optional<device::Session> session;
  std::vector<Group> groups;
  try {
    session.emplace();
    require_all_threads();
    groups = plan(settings);
    channel.send(describe_worker(peer_versions(), usable_caches()));
  } catch (const std::exception& error) {
    return channel.send(error.what());
  }
  while (const std::optional<Json> task = channel.receive()) {
    const std::size_t number = task->at("number");
    if (number >= groups.size() || task->at("input") != groups[number].input()) {
      return channel.send("the matrices that the SPECs name have changed during the run");
    }
    // The temporary frees the group's input before the reply, and so before the next group loads.
    const Json records = measure_group(Group(std::move(groups[number])), settings);
    channel.send(records);
  }
}

}  // namespace sparsemark::detail
