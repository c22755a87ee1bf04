// A run under a launcher. Rank 0 broadcasts each group's number, and all ranks then measure that group together.

#include "harness/run/supervisor.hpp"

#include <optional>

#include "harness/device/device.hpp"
#include "harness/measure.hpp"
#include "harness/ranks.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

constexpr std::int64_t no_more = -1;

/// Rank 0's number.
std::int64_t announced(std::int64_t number) {
  ranks::broadcast(&number, sizeof number);
  return number;
}

void require_same_plan(const std::vector<Group>& groups) {
  std::string plan;
  for (const Group& group : groups) {
    plan += group.input();
    for (const Case& one : group.cases) plan += one.variant;
  }
  const std::vector<std::size_t> hashes = ranks::all_gather(std::hash<std::string>()(plan));
  if (std::count(hashes.begin(), hashes.end(), hashes[0]) == ranks::count()) return;
  throw InputError("the ranks have planned different runs; they need the same program, options and files");
}

/// One rank's part in the measuring.
class Rank : public Worker {
 public:
  Rank(const Settings& settings, std::vector<Group>& groups, const WorkerDescription& description)
      : settings_(settings), groups_(groups), description_(description) {}

  const WorkerDescription& description() const override { return description_; }
  bool alive() const override { return true; }

  std::vector<Record> measure(std::size_t number, const Group& group) override {
    return join_in(announced(number), group);
  }

  /// The temporary frees the group's input before the next group loads. `listed` is a copy that never loads.
  std::vector<Record> join_in(std::int64_t number, const Group& listed) {
    try {
      std::vector<Record> records;
      ranks::together([&] { records = measure_group(Group(std::move(groups_[number])), settings_); });
      return records;
    } catch (const std::exception& error) {
      return unmeasured_group(listed, Status::failed, error.what());
    }
  }

 private:
  const Settings& settings_;
  std::vector<Group>& groups_;
  const WorkerDescription& description_;
};

}  // namespace

Result supervise_ranks(const Settings& settings, const Plan& plan, const Output& output,
                       const std::vector<std::string>& command) {
  Settings own = settings;
  own.worker_threads = settings.threads.front();
  std::optional<device::Session> session;
  WorkerDescription description;
  std::vector<Group> listed;
  std::vector<Group> groups;
  ranks::together([&] {
    listed = plan.groups(own);
    groups = plan.groups(own);
    require_same_plan(groups);
    session.emplace();
    description = describe_worker(plan);
  });
  description.threads.usable_caches = ranks::caches_of_all();
  description.platform.placement = ranks::describe_placement();

  Result result;
  ranks::together([&] {
    if (ranks::rank() != 0) {
      Rank self(own, groups, description);
      for (std::int64_t number = 0; (number = announced(no_more)) != no_more;) self.join_in(number, listed[number]);
      return;
    }
    const Plan planned{[&](const Settings&) { return listed; }, plan.conclude, plan.peer_versions};
    const auto start = [&](const Settings&, int) { return std::make_unique<Rank>(own, groups, description); };
    try {
      result = supervise(settings, planned, output, command, start);
    } catch (const std::exception&) {
      announced(no_more);
      throw;
    }
    announced(no_more);
  });
  return result;
}

}  // namespace sparsemark::detail
