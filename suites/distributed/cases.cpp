#include "suites/distributed/cases.hpp"

#include <malloc.h>

#include <cmath>
#include <fstream>

#include "harness/profile.hpp"
#include "harness/ranks.hpp"
#include "matrices/errors.hpp"
#include "operations/cg/operation.hpp"

namespace sparsemark::detail {
namespace {

/// The most host memory that this process has held since `restart_peak`.
std::optional<double> peak_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return 1024 * kibibytes;
  }
  return std::nullopt;
}

/// Returns what it holds now, if the system can start the peak afresh.
std::optional<double> restart_peak() {
#if defined(__GLIBC__)
  malloc_trim(0);  // What earlier inputs left on the heap would be used again without being counted.
#endif
  return std::ofstream("/proc/self/clear_refs") << "5" << std::flush ? peak_bytes() : std::nullopt;
}

/// The mean over the ranks of the seconds that one operation spends in kernels, and in MPI's calls of each kind.
Counters where_time_goes(const Prepared& prepared, Communicator& ranks) {
  constexpr int runs = 3;
  Counters parts{{"compute_seconds", 0}, {"halo_seconds", 0}, {"reduction_seconds", 0}};
  for (int run = 0; run < runs; ++run) {
    if (prepared.reset) prepared.reset();
    device::fence();
    ranks.largest(0);
    for (const auto& [label, seconds] : profile(prepared.run)) {
      parts[label == "halo" || label == "reduction" ? label + "_seconds" : "compute_seconds"] += seconds;
    }
  }
  for (auto& part : parts) part.second = ranks.total(part.second) / (runs * ranks.count() * prepared.operations);
  return parts;
}

}  // namespace

DistributedInput::DistributedInput(std::unique_ptr<Communicator> ranks, const std::string& spec,
                                   const Settings& settings)
    : ranks_(std::move(ranks)), memory_before_(restart_peak()), matrix_(*ranks_, spec, settings.rcm()) {
  const HostMatrix& own = matrix_.part.own;
  require_square(matrix_.rows(), own.cols);
  host_x_ = random_vector(own.rows, 1, matrix_.part.first);
  const HostArray<double> whole_x = matrix_.within_reach(host_x_);
  ranks::together([&] {
    expected_ = expected_product(own, 1, whole_x, 0, {});
    x_ = device::Vector(host_x_);
    y_ = device::Vector(own.rows);
    b_ = device::Vector(expected_.value);
  });
  if (matrix_.rows() == 0) matrix_.objection_to_cg = "CG needs a matrix with rows";
  if (!matrix_.objection_to_cg.empty()) return;
  try {
    system_.emplace(own, host_x_, matrix_.distribution());
    reference_.emplace(*system_, Preconditioner::none, device::is_gpu() ? 24 : settings.full() ? 20 : 10);
  } catch (const UnsupportedInput& error) {
    matrix_.objection_to_cg = error.what();  // It follows from sums, which are the same on all ranks.
  }
}

Work DistributedInput::of_all(const Work& own) const {
  const double working_set = ranks_->total(own.working_set_bytes);
  // As for one process, so that rates compare across suites and rank counts.
  const double csr = 12.0 * matrix_.entries + 4.0 * (matrix_.rows() + 1) + 16.0 * matrix_.rows();
  return {2.0 * matrix_.entries + ranks_->total(own.flops), csr + ranks_->total(own.effective_bytes),
          ranks_->total(own.moved_bytes), ranks_->count() == ranks::count() ? working_set : 0};
}

void DistributedInput::describe(Prepared& prepared, bool peer, const std::function<double()>& answer) const {
  prepared.counters = [this, peer, answer, timed = prepared] {
    Counters counters = peer ? Counters() : where_time_goes(timed, *ranks_);
    counters.emplace_back("answer", answer());
    for (auto& counter : halo_counters(matrix_)) counters.push_back(std::move(counter));
    const double peak = ranks_->largest(memory_before_ ? peak_bytes().value_or(0) - *memory_before_ : 0);
    if (peak > 0) counters.emplace_back("peak_host_bytes", peak);
    return counters;
  };
}

Prepared DistributedInput::prepare(const Variant<DistributedProduct>& variant) const {
  std::shared_ptr<DistributedProduct> product;
  ranks::together([&] { product = variant.make(matrix_.part, *ranks_); });
  const auto run = [this, product] { product->multiply(x_.data(), y_.data()); };
  // A product of other values goes first, so that ghosts that are left over from it would show.
  const auto verify = [this, product, run] {
    product->multiply(b_.data(), y_.data());
    y_.fill(NAN);
    run();
    return compare(y_.download(), expected_);
  };
  Prepared prepared{of_all({0, 0, product->moved_bytes(), product->moved_bytes()}), run, verify, product->plan()};
  prepared.gains_from = product->gains_from();
  describe(prepared, variant.peer, [this, run] {
    run();
    const HostArray<double> y = y_.download();
    return static_cast<double>(std::sqrt(ranks_->total(exact_dot(y, y))));
  });
  return prepared;
}

Prepared DistributedInput::prepare(const Variant<DistributedCg>& variant) const {
  if (!reference_) throw UnsupportedInput(matrix_.objection_to_cg);
  std::shared_ptr<CgOperation<double>> solver;
  ranks::together([&] { solver = variant.make(matrix_.part, *ranks_); });
  const auto reset = [this, solver] {
    y_.fill(0);
    solver->start(b_.data(), y_.data(), 0);
  };
  const auto run = [this, solver] { return solver->iterate(reference_->iterations()); };
  const auto residual = std::make_shared<double>();
  const auto verify = [this, reset, run, residual] {
    reset();
    const CgResult reported = run();
    *residual = reported.relative_residual;
    return reference_->check(reported, y_.download());
  };

  const double vector_bytes = 8.0 * y_.size();
  const Work work = of_all({10.0 * y_.size(), standard(Preconditioner::none).moved_values * vector_bytes,
                            solver->moved_bytes(), solver->product_bytes() + 2 * vector_bytes});
  Prepared prepared{work, run, verify, solver->plan(), reset, reference_->iterations()};
  prepared.gains_from = solver->gains_from();
  describe(prepared, variant.peer, [residual] { return *residual; });
  if (!variant.peer && ranks_->count() > 1) prepared.trace = [this] { return Trace{{}, {}, projected_halos(matrix_)}; };
  return prepared;
}

}  // namespace sparsemark::detail
