#pragma once
// CG as a benchmark: a fixed count of iterations, or a whole solve.

#include <algorithm>

#include <cmath>
#include "harness/case.hpp"
#include "harness/device/matrix.hpp"
#include "harness/profile.hpp"
#include "matrices/describe.hpp"
#include "matrices/errors.hpp"
#include "operations/cg/operation.hpp"
#include "operations/cg/verify.hpp"

namespace sparsemark::detail {

/// Empty if the cause is.
inline std::string objection_from(const std::string& cause) {
  return cause.empty() ? "" : "CG needs a symmetric positive definite matrix, but " + cause;
}

/// Empty unless the entries show that CG cannot take the matrix.
inline std::string objection_to_cg(const HostMatrix& a) { return objection_from(why_not_positive_definite(a)); }

/// Throws UnsupportedInput if there is an objection, or no iteration to time.
inline const HostMatrix& require_fit_for_cg(const HostMatrix& a) {
  const std::string objection = a.rows == 0 ? "CG needs a matrix with rows" : objection_to_cg(a);
  if (!objection.empty()) throw UnsupportedInput(objection);
  return a;
}

/// Of one iteration that moves so many bytes, `product_bytes` of them in its product.
inline Work cg_work(const HostMatrix& a, Preconditioner preconditioner, double moved_bytes, double product_bytes,
                    double value_bytes = sizeof(double)) {
  const StandardPreconditioner& rest = standard(preconditioner);
  const double vector_bytes = value_bytes * a.rows;
  return {2.0 * a.entries() + 1.0 * rest.flops * a.rows,
          device::product_bytes(a, value_bytes) + rest.moved_values * vector_bytes, moved_bytes,
          product_bytes + rest.vectors * vector_bytes};
}

/// An iteration that passes its calls on to a solver, a few steps at a time, and notes the residuals.
template <class T>
class ResidualRecorder {
 public:
  /// Takes about 64 points from a run of so many iterations.
  ResidualRecorder(CgOperation<T>& solver, std::int64_t iterations)
      : solver_(solver), stride_(std::max<std::int64_t>(1, (iterations + 61) / 62)) {}

  CgResult start(const T* b, T* x, double tolerance) {
    before_start_ += last_.iterations;
    return note(solver_.start(b, x, tolerance));
  }

  CgResult iterate(std::int64_t count) {
    for (; count > 0 && last_.status == CgStatus::iteration_limit; count -= stride_) {
      note(solver_.iterate(std::min(count, stride_)));
    }
    return last_;
  }

  /// Up to the first that is not finite.
  Residuals residuals() const {
    Residuals finite;
    for (auto at = residuals_.begin(); at != residuals_.end() && std::isfinite(at->second); ++at) {
      finite.iterations.push_back(at->first);
      finite.relative.push_back(at->second);
    }
    return finite;
  }

 private:
  /// The true residual of a fresh start replaces the recurrence's at the same iteration.
  CgResult note(const CgResult& result) {
    residuals_[before_start_ + result.iterations] = result.relative_residual;
    return last_ = result;
  }

  CgOperation<T>& solver_;
  std::int64_t stride_;
  std::int64_t before_start_ = 0;
  CgResult last_;
  std::map<std::int64_t, double> residuals_;
};

/// The seconds in each kernel of `run`, over the iterations that it reports.
inline Counters seconds_an_iteration(const std::function<CgResult()>& run) {
  CgResult result;
  Counters parts = profile([&] { result = run(); });
  for (auto& part : parts) part.second /= std::max<std::int64_t>(1, result.iterations);
  return parts;
}

inline std::string cg_kernel_name(const std::string& preconditioner) {
  return preconditioner == "none" ? "cg" : "cg-" + preconditioner;
}

template <class T>
struct IterationProblem {
  IterationProblem(HostMatrix matrix, std::int64_t iterations) : host(std::move(matrix)) {
    for (const auto& one : standard_preconditioners)
      references.emplace_back(system, one.kind, iterations, 0, precision_of<T>);
  }

  Prepared prepare(const CgVariant<T>& variant, Preconditioner preconditioner) const {
    const CgReference& reference = references[static_cast<int>(preconditioner)];
    const std::shared_ptr<CgOperation<T>> solver = variant.make(a, preconditioner);
    const auto reset = [this, solver] {
      x.fill(0);
      solver->start(b.data(), x.data(), 0);
    };
    const auto run = [solver, &reference] { return solver->iterate(reference.iterations()); };
    const auto verify = [this, reset, run, &reference] {
      reset();
      const CgResult reported = run();
      return reference.check(reported, x.download());
    };
    const Work work = cg_work(host, preconditioner, solver->moved_bytes(), solver->product_bytes(), sizeof(T));
    Prepared prepared{work, run, verify, solver->plan(), reset, reference.iterations()};
    prepared.gains_from = solver->gains_from();
    prepared.trace = [this, solver, reset, run, &reference] {
      ResidualRecorder recorder(*solver, reference.iterations());
      x.fill(0);
      recorder.start(b.data(), x.data(), 0);
      recorder.iterate(reference.iterations());
      reset();
      return Trace{recorder.residuals(), seconds_an_iteration(run)};
    };
    return prepared;
  }

  HostMatrix host;
  KnownSystem system{require_fit_for_cg(host)};
  std::vector<CgReference> references;
  device::BasicMatrix<T> a{host};
  device::BasicVector<T> b{system.b};
  device::BasicVector<T> x{host.rows};
};

}  // namespace sparsemark::detail
