#include "harness/run/supervisor.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include <fmt/chrono.h>
#include "harness/device/device.hpp"
#include "harness/format/result_file.hpp"
#include "harness/ranks.hpp"
#include "harness/results/build_info.hpp"
#include "harness/results/context.hpp"
#include "harness/run/conditions.hpp"
#include "harness/run/progress.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "matrices/read/kept_pipes.hpp"
#include "matrices/recipe.hpp"
#include "matrices/spec.hpp"
#include "matrices/vector_file.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

using GroupsByThreads = std::map<int, std::vector<Group>>;

struct Task {
  int process;
  int threads;
  std::size_t group;

  std::vector<std::size_t> key() const { return {std::size_t(process), std::size_t(threads), group}; }
};

std::vector<Task> tasks_left(const Settings& settings, const GroupsByThreads& groups, const Journal& journal) {
  std::set<std::vector<std::size_t>> finished;
  for (const RunEvent& event : journal.events()) finished.insert(event.task);
  std::vector<Task> tasks;
  for (int process = 0; process < settings.processes; ++process) {
    for (const int threads : settings.threads) {
      for (std::size_t group = 0; group < groups.at(threads).size(); ++group) {
        const Task task{process, threads, group};
        if (finished.count(task.key()) == 0) tasks.push_back(task);
      }
    }
  }
  return tasks;
}

/// A rough cost, for the time left.
double weight(const Group& group) { return group.cases.size() * (group.matrix.empty() ? 1 : 12); }

/// As much as is known before any worker starts.
Context make_context(const Settings& settings, const Output& output, const std::vector<std::string>& command) {
  Context context;
  context.sparsemark_version = build_info.version;
  context.commit = build_info.commit;
  if (!output.commit.empty()) context.sparsemark_commit = std::exchange(context.commit, output.commit);
  if (!output.label.empty()) context.label = output.label;
  context.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr)));
  context.command = command;
  context.settings = settings;
  context.backend = device::backend();
  context.build_type = build_info.build_type;
  context.compiler = build_info.compiler;
  context.flags = build_info.flags;
  context.kokkos = device::kokkos_version();
  context.load_avg.resize(3);
  getloadavg(context.load_avg.data(), 3);
  context.host = describe_host();
  if (ranks::count() > 1) context.ranks = ranks::count();
  return context;
}

Result concluded(const Plan& plan, const Journal& journal, bool complete) {
  Result result = make_result(journal.context(), journal.events());
  result.context.complete = complete;
  plan.conclude(result);
  return result;
}

/// Writes the result file as groups finish, but spends no more than a twentieth of the run on it.
class Saver {
 public:
  Saver(const std::optional<OutputFile>& file, const Plan& plan) : file_(file), plan_(plan) {}

  void save_if_due(const Journal& journal) {
    const auto start = Clock::now();
    if (!file_ || start < due_) return;
    write_result(*file_, concluded(plan_, journal, false));
    due_ = start + 20 * (Clock::now() - start);
  }

 private:
  const std::optional<OutputFile>& file_;
  const Plan& plan_;
  Clock::time_point due_;
};

/// Keeps one name from standing for two matrices, as it would if a file changed between two readings.
class Fingerprints {
 public:
  explicit Fingerprints(const Journal& journal) {
    for (const RunEvent& event : journal.events()) require_unchanged(event.records);
  }

  void require_unchanged(const std::vector<Record>& records) {
    for (const Record& record : records) {
      if (!record.facts) continue;
      const std::pair key(as_stored(record.matrix), record.parameters.value_or_empty("reorder"));
      if (seen_.emplace(key, record.facts->fingerprint).first->second == record.facts->fingerprint) continue;
      throw InputError(record.matrix +
                       ": the matrix has changed since this run first measured it; restore it, or start the run again");
    }
  }

 private:
  std::map<std::pair<std::string, std::string>, std::string> seen_;
};

/// Only where a pipe would be read again, since keeping it takes time and room.
void keep_pipes(const std::vector<Task>& tasks, const GroupsByThreads& groups) {
  std::set<std::string> read;
  for (const Task& task : tasks) {
    const std::string& spec = groups.at(task.threads)[task.group].source;
    if (!spec.empty() && !read.insert(untiled(spec)).second) keep_pipe(untiled(spec));
  }
}

/// Locks the result file, and returns the path of its journal.
std::string claim(std::optional<OutputFile>& file, const Settings& settings, const Output& output) {
  std::vector<std::string> inputs{output.study};
  for (const auto& [name, value] : settings.suite_options) {  // It may name a file.
    for (std::string& path : files_of_vector(value)) inputs.push_back(std::move(path));
  }
  for (const std::string& spec : settings.matrices) {
    for (std::string& path : files_of(spec)) inputs.push_back(std::move(path));
  }
  if (fs::path(output.path).has_parent_path()) fs::create_directories(fs::path(output.path).parent_path());
  std::string journal_path = file.emplace(output.path, inputs).target() + ".journal";
  require_not_an_input(journal_path, inputs);
  return journal_path;
}

void run_tasks(const Settings& settings, const GroupsByThreads& groups, Saver saver, const Output& output,
               const StartWorker& start, Journal& journal) {
  const std::vector<Task> tasks = tasks_left(settings, groups, journal);
  keep_pipes(tasks, groups);
  Fingerprints fingerprints(journal);
  double total_weight = 0;
  for (const Task& task : tasks) total_weight += weight(groups.at(task.threads)[task.group]);
  RunProgress progress(tasks.size(), total_weight);
  std::optional<Watch> watch;
  if (!output.quiet) watch.emplace(journal);

  std::unique_ptr<Worker> worker;
  const Task* last = nullptr;
  for (const Task& task : tasks) {
    if (last == nullptr || !worker->alive() || task.process != last->process || task.threads != last->threads) {
      worker.reset();
      Settings own = settings;
      if (task.process > 0) own.energy = "none";  // It is slow to measure, and one process is enough.
      worker = start(own, task.threads);
      WorkerDescription description = worker->description();
      description.threads.host_threads = task.threads;
      for (const RunEvent& event : journal.events()) {
        if (event.worker) require_same(event.worker->platform, description.platform, output.path);
      }
      journal.append({description});
      if (watch) watch->worker_started(description.threads);
    }
    last = &task;
    const Group& group = groups.at(task.threads)[task.group];
    const std::string threads = settings.threads.size() > 1 ? fmt::format(", threads: {}", task.threads) : "";
    if (!output.quiet) progress.begin_step(group.suite + " " + group.input() + threads, weight(group));
    std::vector<Record> records = worker->measure(task.group, group);
    for (Record& record : records) {
      record.host_threads = task.threads;
      for (Sample& sample : record.samples) sample.process = task.process;
    }
    fingerprints.require_unchanged(records);
    journal.append({{}, task.key(), records});
    if (watch) watch->group_finished();
    saver.save_if_due(journal);
  }
}

}  // namespace

Result supervise(const Settings& settings, const Plan& plan, const Output& output,
                 const std::vector<std::string>& command, const StartWorker& start) {
  GroupsByThreads groups;
  std::string inputs;
  for (const int threads : settings.threads) {
    Settings own = settings;
    own.worker_threads = threads;
    groups[threads] = plan.groups(own);
    for (const Group& group : groups[threads]) inputs += group.input() + '\0';
  }
  Context context = make_context(settings, output, command);
  // The journal knows groups by number, so a resumed run must find the same ones, also in a folder or a filter.
  context.inputs_hash = fmt::format("{:016x}", std::hash<std::string>()(inputs));
  const std::string& path = output.path;
  std::optional<OutputFile> file;
  const std::string journal_path = path.empty() ? "" : claim(file, settings, output);
  const bool interrupted = !path.empty() && fs::exists(journal_path) && !fs::is_empty(journal_path);
  const bool exists = !path.empty() && fs::exists(path);

  if (interrupted && !output.resume && !output.overwrite) {
    throw InputError(path + ": an unfinished run is there; add --resume or --overwrite");
  }
  if (file) file->keep_existing_unless(output.resume || output.overwrite);
  if (output.resume && exists && !interrupted) {
    Result result = read_result(path);
    require_same(result.context, context, path);
    if (!result.context.complete) throw InputError(path + ": cannot resume without " + journal_path);
    return result;
  }

  Journal journal =
      output.resume && interrupted ? Journal::reopen(journal_path) : Journal::start(journal_path, context);
  require_same(journal.context(), context, path);
  try {
    run_tasks(settings, groups, Saver(file, plan), output, start, journal);
  } catch (const std::exception&) {
    if (journal.events().empty() && !path.empty()) fs::remove(journal_path);  // It holds nothing to resume.
    throw;
  }

  Result result = concluded(plan, journal, true);
  if (file) {
    write_result(*file, result);
    fs::remove(journal_path);
  }
  return result;
}

}  // namespace sparsemark::detail
