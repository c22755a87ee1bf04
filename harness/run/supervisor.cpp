#include "harness/run/supervisor.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "harness/clock.hpp"
#include "harness/ranks.hpp"
#include "harness/results/context.hpp"
#include "harness/results/result_file.hpp"
#include "harness/run/journal.hpp"
#include "harness/run/progress.hpp"
#include "harness/run/watch.hpp"
#include "harness/run/worker.hpp"
#include "matrices/errors.hpp"
#include "matrices/read/kept_pipes.hpp"
#include "matrices/recipe.hpp"
#include "matrices/spec.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

using GroupsByThreads = std::map<int, std::vector<Group>>;

struct Task {
  int process;
  int threads;
  std::size_t group;

  Json key() const { return {process, threads, group}; }
};

std::vector<Task> tasks_left(const Settings& settings, const GroupsByThreads& groups, const Journal& journal) {
  std::set<Json> finished;
  for (const Json& entry : journal.entries()) {
    if (entry.contains("task")) finished.insert(entry["task"]);
  }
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

void require_same(const Json& earlier, const Json& now, std::initializer_list<const char*> fields,
                  const std::string& path) {
  for (const char* field : fields) {
    const Json present = Json::parse(to_text(now.value(field, Json())));
    if (earlier.value(field, Json()) == present) continue;
    throw InputError(fmt::format("{}: cannot resume, because `{}` was {} and is now {}", path, field,
                                 to_text(earlier.value(field, Json())), to_text(present)));
  }
}

void require_same_run(const Json& earlier, const Json& now, const std::string& path) {
  require_same(earlier, now,
               {"sparsemark_format", "commit", "sparsemark_commit", "label", "backend", "compiler", "flags", "kokkos",
                "cpu", "num_cpus", "settings", "ranks", "inputs_hash"},
               path);
}

Json concluded(const Plan& plan, const Journal& journal, bool complete) {
  Json result = make_result(journal.entries(), complete);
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
    for (const Json& entry : journal.entries()) require_unchanged(entry.value("records", Json::array()));
  }

  void require_unchanged(const Json& records) {
    for (const Json& record : records) {
      if (!record.contains("fingerprint")) continue;
      const std::string key =
          to_text({record.at("matrix"), record.value(Json::json_pointer("/parameters/reorder"), "")});
      if (seen_.emplace(key, record["fingerprint"]).first->second == record["fingerprint"]) continue;
      throw InputError(record["matrix"].get<std::string>() +
                       ": the matrix has changed since this run first measured it; restore it, or start the run again");
    }
  }

 private:
  std::map<std::string, Json> seen_;
};

/// Only where a pipe would be read again, since keeping it takes time and room.
void keep_pipes(const std::vector<Task>& tasks, const GroupsByThreads& groups) {
  std::set<std::string> read;
  for (const Task& task : tasks) {
    const std::string& spec = groups.at(task.threads)[task.group].matrix;
    if (!spec.empty() && !read.insert(untiled(spec)).second) keep_pipe(untiled(spec));
  }
}

/// WorkQueue the result file, and returns the path of its journal.
std::string claim(std::optional<OutputFile>& file, const Settings& settings, const Output& output) {
  std::vector<std::string> inputs{output.study};
  for (const std::string& spec : settings.matrices) {
    for (std::string& path : files_of(spec)) inputs.push_back(std::move(path));
  }
  if (fs::path(output.path).has_parent_path()) fs::create_directories(fs::path(output.path).parent_path());
  std::string journal_path = file.emplace(output.path, inputs).target() + ".journal";
  require_not_an_input(journal_path, inputs);
  return journal_path;
}

void run_tasks(const Settings& settings, const GroupsByThreads& groups, Saver saver, const Output& output,
               const Hire& hire, Journal& journal) {
  const std::vector<Task> tasks = tasks_left(settings, groups, journal);
  keep_pipes(tasks, groups);
  Fingerprints fingerprints(journal);
  double total_weight = 0;
  for (const Task& task : tasks) total_weight += weight(groups.at(task.threads)[task.group]);
  Progress progress(tasks.size(), total_weight);
  std::optional<Watch> watch;
  if (!output.quiet) watch.emplace(journal);

  std::unique_ptr<Measurer> worker;
  const Task* last = nullptr;
  for (const Task& task : tasks) {
    if (last == nullptr || !worker->alive() || task.process != last->process || task.threads != last->threads) {
      worker.reset();
      worker = hire ? hire(settings, task.threads) : std::make_unique<Worker>(settings, task.threads);
      for (const Json& entry : journal.entries()) {
        if (entry.contains("worker"))
          require_same(entry["worker"], worker->description(), {"gpu", "peers"}, output.path);
      }
      journal.append({{"worker", worker->description()}, {"host_threads", task.threads}});
      if (watch) watch->worker_started(worker->description());
    }
    last = &task;
    const Group& group = groups.at(task.threads)[task.group];
    const std::string threads = settings.threads.size() > 1 ? fmt::format(", threads: {}", task.threads) : "";
    if (!output.quiet) progress.begin_step(group.suite + " " + group.input() + threads, weight(group));
    const Json records = worker->measure(task.group, group);
    fingerprints.require_unchanged(records);
    journal.append(
        {{"task", task.key()}, {"process", task.process}, {"host_threads", task.threads}, {"records", records}});
    if (watch) watch->group_finished();
    saver.save_if_due(journal);
  }
}

}  // namespace

Json supervise(const Settings& settings, const Plan& plan, const Output& output,
               const std::vector<std::string>& command, const Hire& hire) {
  GroupsByThreads groups;
  Json inputs = Json::array();
  for (const int threads : settings.threads) {
    Settings own = settings;
    own.worker_threads = threads;
    groups[threads] = plan.groups(own);
    for (const Group& group : groups[threads]) inputs.push_back(group.input());
  }
  Json context = make_context(to_json(settings), command);
  if (!output.commit.empty()) context.update({{"sparsemark_commit", context["commit"]}, {"commit", output.commit}});
  if (!output.label.empty()) context["label"] = output.label;
  if (ranks::count() > 1) context["ranks"] = ranks::count();
  // The journal knows groups by number, so a resumed run must find the same ones, also in a folder or a filter.
  context["inputs_hash"] = fmt::format("{:016x}", std::hash<std::string>()(to_text(inputs)));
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
    Json result = read_result(path);
    require_same_run(result["context"], context, path);
    if (!result["context"].value("complete", false)) throw InputError(path + ": cannot resume without " + journal_path);
    return result;
  }

  Journal journal =
      output.resume && interrupted ? Journal::reopen(journal_path) : Journal::start(journal_path, context);
  require_same_run(journal.context(), context, path);
  try {
    run_tasks(settings, groups, Saver(file, plan), output, hire, journal);
  } catch (const std::exception&) {
    if (journal.entries().size() == 1 && !path.empty()) fs::remove(journal_path);  // It holds nothing to resume.
    throw;
  }

  Json result = concluded(plan, journal, true);
  if (file) {
    write_result(*file, result);
    fs::remove(journal_path);
  }
  return result;
}

}  // namespace sparsemark::detail
