// hypre's BoomerAMG and PETSc's GAMG, for time to solution. They use one core a rank, so they run in solver_ranks.cpp.

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <sched.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <poll.h>
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "operations/solve/operation.hpp"
#include "peers/petsc/peer.hpp"

namespace sparsemark::detail {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File owned(std::FILE* file) {
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), "cannot reach PETSc's ranks");
  return {file, std::fclose};
}

/// The ranks may share cores, may be root's, and talk through memory alone. Other MPIs need no telling.
constexpr const char* open_mpi_settings[] = {"OMPI_ALLOW_RUN_AS_ROOT=1",
                                             "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                                             "OMPI_MCA_rmaps_base_oversubscribe=1",
                                             "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                                             "OMPI_MCA_hwloc_base_binding_policy=none",
                                             "PRTE_MCA_hwloc_default_binding_policy=none",
                                             "OMPI_MCA_pml=ob1",
                                             "OMPI_MCA_btl=self,vader",
                                             "OMPI_MCA_odls_base_sigkill_timeout=0"};

/// A rank on the core of each of our threads, holding one system. They sleep between solves, and end with this object.
class SolverRanks {
 public:
  explicit SolverRanks(const PosedSystem& system) : rows_(system.host.rows) {
    std::vector<int> processors(omp_get_max_threads());
#pragma omp parallel
    processors[omp_get_thread_num()] = sched_getcpu();
    const int block_size = rows_ % system.block_size == 0 ? system.block_size : 1;
    processors.resize(std::min<std::size_t>(processors.size(), rows_ / block_size));

    std::string folder = std::filesystem::temp_directory_path() / "sparsemark-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder);
    const std::shared_ptr<void> removal(nullptr, [&](void*) { std::filesystem::remove_all(folder); });
    const auto store = [&](const char* name, const auto& values) {
      std::ofstream file(folder + name, std::ios::binary);
      file.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]);
      if (!file.flush()) throw UnsupportedInput("the system does not fit in " + folder + "; set TMPDIR");
    };
    store("/offsets", system.host.offsets);
    store("/columns", system.host.columns);
    store("/values", system.host.values);
    store("/b", system.host_b);
    solution_ = owned(std::fopen((folder + "/x").c_str(), "w+e"));

    std::vector<std::string> command{"env", "OMP_NUM_THREADS=1", "OMP_PROC_BIND=false", "OPENBLAS_NUM_THREADS=1"};
    command.insert(command.end(), std::begin(open_mpi_settings), std::end(open_mpi_settings));
    command.insert(command.end(), {SPARSEMARK_MPIEXEC, "-host", "localhost", "-n", std::to_string(processors.size()),
                                   std::filesystem::read_symlink("/proc/self/exe").replace_filename("sparsemark-petsc"),
                                   folder, std::to_string(rows_), std::to_string(block_size),
                                   fmt::to_string(system.definite), fmt::to_string(system.tolerance)});
    for (const int processor : processors) {
      const std::string path = fmt::format("{}/orders-{}", folder, orders_.size());
      mkfifo(path.c_str(), S_IRUSR | S_IWUSR);
      orders_.push_back(owned(std::fopen(path.c_str(), "r+e")));
      command.push_back(std::to_string(processor));
    }
    launch(command);
    reply(INFINITY);
  }

  ~SolverRanks() { stop(); }
  SolverRanks(const SolverRanks&) = delete;
  SolverRanks& operator=(const SolverRanks&) = delete;

  bool running() const { return launcher_ > 0; }

  TimedSolve solve(const std::string& options, double patience) {
    for (const File& pipe : orders_) dprintf(fileno(pipe.get()), "%s", options.c_str());
    std::istringstream words(reply(patience));
    TimedSolve timed;
    bool converged = false;
    words >> converged >> timed.result.iterations >> timed.result.relative_residual >> timed.setup_seconds >>
        timed.solve_seconds;
    timed.result.status = converged ? CgStatus::converged : CgStatus::stalled;
    for (double seconds = 0, residual = 0; words >> seconds >> residual;) {
      timed.seconds.push_back(seconds);
      timed.residuals.push_back(residual);
    }
    timed.plan = fmt::format("PETSc {} on {} ranks: {}", SPARSEMARK_PETSC_VERSION, orders_.size(), options);
    return timed;
  }

  HostArray<double> solution() const {
    HostArray<double> x(rows_);
    std::ifstream file(fmt::format("/proc/self/fd/{}", fileno(solution_.get())), std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(x.data()), rows_ * 8)) throw std::runtime_error("PETSc left no solution");
    return x;
  }

 private:
  void launch(std::vector<std::string> command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    replies_ = owned(fdopen(ends[0], "r"));
    const File output = owned(fdopen(ends[1], "w"));
    std::vector<char*> words(command.size() + 1);
    std::transform(command.begin(), command.end(), words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnp(&launcher_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
  }

  /// The launcher's own words matter only if the ranks end without a reply.
  std::string reply(double patience) {
    constexpr std::string_view mark = "sparsemark: ";
    std::string cause;
    std::string line;
    const auto start = Clock::now();
    for (char c = 0;;) {
      pollfd replies{fileno(replies_.get()), POLLIN, 0};
      if (seconds_since(start) > patience) {
        stop();
        throw UnsupportedInput(far_behind);
      }
      if (poll(&replies, 1, 1000) <= 0) continue;
      if (read(replies.fd, &c, 1) != 1) break;
      if (c != '\n') {
        line += c;
        continue;
      }
      const bool ours = line.rfind(mark, 0) == 0;
      if (ours && line.find("error: ") != mark.size()) return line.substr(mark.size());
      if (ours || (cause.empty() && line.find_first_not_of("-= ") != std::string::npos))
        cause = line.substr(ours ? mark.size() : 0);
      line.clear();
    }
    stop();
    throw UnsupportedInput("PETSc's ranks ended: " + cause);
  }

  void stop() {
    orders_.clear();
    if (running()) waitpid(std::exchange(launcher_, 0), nullptr, 0);
  }

  std::int64_t rows_;
  pid_t launcher_ = 0;
  std::vector<File> orders_;
  File replies_{nullptr, std::fclose};
  File solution_{nullptr, std::fclose};
};

/// The variants of one system share its ranks, and start them again if an error has ended them.
class PetscSolve : public SolveOperation {
 public:
  PetscSolve(const PosedSystem& system, const std::string& options)
      : system_(system),
        options_((system.definite ? "-ksp_type cg -ksp_norm_type unpreconditioned "
                                  : "-ksp_type gmres -ksp_pc_side right ") +
                 options) {
    static std::weak_ptr<std::optional<SolverRanks>> shared;  // The variants of a system end before the next is posed.
    shared = ranks_ = shared.expired() ? std::make_shared<std::optional<SolverRanks>>() : shared.lock();
  }

  TimedSolve solve(double patience) override {
    if (!*ranks_ || !(*ranks_)->running()) ranks_->emplace(system_);
    return (*ranks_)->solve(options_, patience);
  }

  HostArray<double> solution() override { return (*ranks_)->solution(); }

 private:
  const PosedSystem& system_;
  std::string options_;
  std::shared_ptr<std::optional<SolverRanks>> ranks_;
};

}  // namespace

/// The settings are those that hypre's manual and PETSc's recommend for such problems.
void offer_petsc_solvers(Registry& registry) {
  const auto add = [&](const char* name, const char* summary, const std::string& options) {
    registry.add<SolveOperation>(
        {name, summary, [=](const PosedSystem& system) { return std::make_unique<PetscSolve>(system, options); }});
  };
#if defined(SPARSEMARK_HYPRE)
  const auto boomer = [](std::initializer_list<const char*> own) {
    return fmt::format(
        "-pc_type hypre{0}coarsen_type HMIS{0}interp_type ext+i{0}P_max 4{0}no_CF{0}relax_type_down "
        "l1-Gauss-Seidel{0}relax_type_up backward-l1-Gauss-Seidel{0}{1}",
        " -pc_hypre_boomeramg_", fmt::join(own, " -pc_hypre_boomeramg_"));
  };
  add("hypre", "BoomerAMG with hypre's own defaults", boomer({"strong_threshold 0.25"}));
  add("hypre-3d", "the same with its threshold for three dimensions", boomer({"strong_threshold 0.5"}));
  add("hypre-aggressive", "one level of aggressive coarsening", boomer({"strong_threshold 0.25", "agg_nl 1"}));
  add("hypre-aggressive-3d", "both of those", boomer({"strong_threshold 0.5", "agg_nl 1"}));
#endif
  add("petsc-gamg", "GAMG with its defaults", "-pc_type gamg");
  add("petsc-gamg-threshold", "GAMG, dropping weak links", "-pc_type gamg -pc_gamg_threshold 0.02");
  add("petsc-gamg-sor", "the same, smoothing by SOR",
      "-pc_type gamg -pc_gamg_threshold 0.02 -mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 -mg_levels_pc_type "
      "sor");
}

}  // namespace sparsemark::detail
