// AmgX's solvers, for the time to solution on an NVIDIA GPU.

#include <amgx_c.h>

#include <cmath>
#include <optional>

#include "harness/timing.hpp"
#include "operations/solve/operation.hpp"
#include "peers/cuda.hpp"
#include "peers/vendor_formats.hpp"

namespace sparsemark::detail {
namespace {

void check(AMGX_RC code) {
  if (code == AMGX_RC_OK) return;
  if (code == AMGX_RC_NO_MEMORY) throw std::bad_alloc();
  char cause[256] = {};
  AMGX_get_error_string(code, cause, sizeof cause);
  throw UnsupportedInput(fmt::format("AmgX: {}", cause));
}

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle, class... Parameters, class... Arguments>
Owned<Handle> make(AMGX_RC (*create)(Handle*, Parameters...), AMGX_RC (*destroy)(Handle), Arguments... arguments) {
  Handle handle = nullptr;
  check(create(&handle, arguments...));
  return {handle, destroy};
}

/// Under CUDA 13, AmgX's classical coarsening needs cuSPARSE's sparse matrix product.
constexpr const char* general_settings =
    "config_version=2, use_cusparse_spgemm=1, use_opt_kernels=1, device_mem_pool_size=4294967296";

/// They last as long as the process, so a timed solve finds AmgX's pool of memory already there.
AMGX_resources_handle resources() {
  static const AMGX_resources_handle made = [] {
    AMGX_config_handle settings = nullptr;
    AMGX_resources_handle own = nullptr;
    int gpu = 0;
    detail::check(cudaGetDevice(&gpu));
    check(AMGX_register_print_callback([](const char*, int) {}));
    check(AMGX_initialize());
    check(AMGX_config_create(&settings, general_settings));
    check(AMGX_resources_create(&own, settings, nullptr, 1, &gpu));
    return own;
  }();
  return made;
}

struct Setting {
  const char* name;
  const char* summary;
  std::string preconditioner;
  bool takes_blocks;
};

/// The copies of A and b into AmgX's own arrays are not timed.
class AmgxSolve : public SolveOperation {
 public:
  AmgxSolve(const PosedSystem& system, const Setting& setting) : system_(system) {
    const device::Matrix& a = system.a;
    std::optional<BlockCsr<double>> bsr;
    if (setting.takes_blocks && a.rows % system.block_size == 0) block_ = system.block_size;
    if (block_ > 1) bsr.emplace(a, block_);
    const auto nodes = static_cast<int>(a.rows / block_);
    check(bsr ? AMGX_matrix_upload_all(a_.get(), nodes, static_cast<int>(bsr->blocks), block_, block_,
                                       bsr->offsets.get(), bsr->columns.get(), bsr->values.get(), nullptr)
              : AMGX_matrix_upload_all(a_.get(), nodes, static_cast<int>(a.entries), 1, 1, a.narrow_offsets(),
                                       a.columns.get(), a.values.get(), nullptr));
    check(AMGX_vector_upload(b_.get(), nodes, block_, system.host_b.data()));
    options_ = fmt::format(
        "solver(main)={}, main:tolerance={:e}, main:convergence=RELATIVE_INI, main:norm=L2, main:use_scalar_norm=1, "
        "main:monitor_residual=1, main:store_res_history=1, main:preconditioner(pre)={}, "
        "pre:max_iters=1",
        system.definite ? "PCG" : "FGMRES", system.tolerance, setting.preconditioner);
  }

  /// AmgX cannot be interrupted, so a few iterations first show how many it has time for.
  TimedSolve solve(double patience) override {
    if (std::isinf(patience)) return solve_within(most_iterations);
    constexpr int few = 10;
    TimedSolve trial = solve_within(few);
    const double allowed = few * (patience - trial.setup_seconds) / trial.solve_seconds;
    if (trial.result.status != CgStatus::iteration_limit) return trial;
    if (allowed <= few) throw UnsupportedInput(far_behind);
    TimedSolve timed = solve_within(static_cast<int>(std::min<double>(allowed, most_iterations)));
    if (timed.result.status == CgStatus::iteration_limit && allowed < most_iterations)
      throw UnsupportedInput(far_behind);
    return timed;
  }

  HostArray<double> solution() override {
    HostArray<double> x(system_.a.rows);
    check(AMGX_vector_download(x_.get(), x.data()));
    return x;
  }

 private:
  static constexpr int most_iterations = 20000;

  TimedSolve solve_within(int limit) {
    TimedSolve timed;
    const std::string text = fmt::format("{}, {}, main:max_iters={}", general_settings, options_, limit);
    const auto settings = make(AMGX_config_create, AMGX_config_destroy, text.c_str());
    check(AMGX_vector_set_zero(x_.get(), static_cast<int>(system_.a.rows / block_), block_));
    const auto solver = make(AMGX_solver_create, AMGX_solver_destroy, resources(), AMGX_mode_dDDI, settings.get());
    timed.setup_seconds = fenced_seconds([&] { check(AMGX_solver_setup(solver.get(), a_.get())); });
    timed.solve_seconds =
        fenced_seconds([&] { check(AMGX_solver_solve_with_0_initial_guess(solver.get(), b_.get(), x_.get())); });

    AMGX_SOLVE_STATUS status = AMGX_SOLVE_FAILED;
    int iterations = 0;
    double first = 0;
    double last = 0;
    check(AMGX_solver_get_status(solver.get(), &status));
    check(AMGX_solver_get_iterations_number(solver.get(), &iterations));
    check(AMGX_solver_get_iteration_residual(solver.get(), 0, 0, &first));
    check(AMGX_solver_get_iteration_residual(solver.get(), iterations, 0, &last));
    const CgStatus failure = std::isfinite(last) ? CgStatus::iteration_limit : CgStatus::breakdown;
    timed.result = {status == AMGX_SOLVE_SUCCESS ? CgStatus::converged : failure, iterations,
                    first > 0 ? last / first : 0};
    timed.plan = fmt::format("AmgX, with blocks of {}: {}", block_, options_);
    return timed;
  }

  const PosedSystem& system_;
  int block_ = 1;
  std::string options_;
  Owned<AMGX_matrix_handle> a_ = make(AMGX_matrix_create, AMGX_matrix_destroy, resources(), AMGX_mode_dDDI);
  Owned<AMGX_vector_handle> b_ = make(AMGX_vector_create, AMGX_vector_destroy, resources(), AMGX_mode_dDDI);
  Owned<AMGX_vector_handle> x_ = make(AMGX_vector_create, AMGX_vector_destroy, resources(), AMGX_mode_dDDI);
};

/// A V-cycle with as many sweeps on the way down as on the way up, as CG needs.
std::string cycle(const std::string& coarsening, const char* smoother, double relaxation, int sweeps) {
  return fmt::format(
      "AMG, {0}, pre:cycle=V, pre:max_levels=50, pre:presweeps={1}, pre:postsweeps={1}, pre:coarse_solver=NOSOLVER, "
      "pre:coarsest_sweeps=2, pre:smoother(smooth)={2}, smooth:relaxation_factor={3}",
      coarsening, sweeps, smoother, relaxation);
}

/// The settings follow the configurations that come with AmgX.
void offer(Registry& registry) {
  const auto classical = [](int aggressive_levels, const char* smoother, double relaxation, int sweeps) {
    return cycle(fmt::format("pre:algorithm=CLASSICAL, pre:selector=PMIS, pre:interpolator=D2, pre:max_row_sum=0.9, "
                             "pre:strength_threshold=0.25, pre:interp_max_elements=4, pre:aggressive_levels={}",
                             aggressive_levels),
                 smoother, relaxation, sweeps);
  };
  const auto aggregation = [](int size, int sweeps) {
    return cycle(fmt::format("pre:algorithm=AGGREGATION, pre:selector=SIZE_{}", size), "BLOCK_JACOBI", 0.8, sweeps);
  };
  for (const Setting& setting : {
           Setting{"amgx-classical", "AmgX's classical multigrid", classical(0, "JACOBI_L1", 1, 1), false},
           {"amgx-aggressive", "one level of aggressive coarsening", classical(1, "JACOBI_L1", 1, 2), false},
           {"amgx-aggressive-jacobi", "the same with one sweep of Jacobi", classical(1, "BLOCK_JACOBI", 0.8, 1), false},
           {"amgx-aggregation-2", "its plain aggregation, in pairs", aggregation(2, 1), true},
           {"amgx-aggregation-4", "in fours", aggregation(4, 1), true},
           {"amgx-jacobi", "its Krylov method with Jacobi alone", "BLOCK_JACOBI", true},
       }) {
    registry.add<SolveOperation>({setting.name, setting.summary, [=](const PosedSystem& system) {
                                    return std::make_unique<AmgxSolve>(system, setting);
                                  }});
  }
}

std::string version() {
  char* number = nullptr;
  char* date = nullptr;
  char* time = nullptr;
  check(AMGX_get_build_info_strings(&number, &date, &time));
  return number;
}

}  // namespace

Provider amgx_peer() { return {{offer}, "amgx", version}; }

}  // namespace sparsemark::detail
