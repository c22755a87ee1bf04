#pragma once

#include <variant>

#include "kernels/cg/iteration.hpp"
#include "kernels/krylov/bicgstab.hpp"
#include "kernels/krylov/gmres.hpp"
#include "kernels/krylov/refinement.hpp"
#include "kernels/preconditioners/amg.hpp"
#include "kernels/preconditioners/ilu.hpp"
#include "kernels/solver/choice.hpp"

namespace sparsemark {

/// Solves any square system. It looks at the matrix, picks whichever of the method and the preconditioner is not
/// given, and tries another when one fails. A matrix with a negative diagonal is negated first.
template <class Matrix>
class Solver {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  /// Each constructor throws std::invalid_argument if A is not square, or is unfit for what was given.
  Solver(const Space& space, const Matrix& a, Krylov method = Krylov::automatic)
      : Solver(space, a, method, nullptr, "") {}
  Solver(const Space& space, const Matrix& a, Krylov method, Preconditioner preconditioner)
      : Solver(space, a, method, detail::maker_of<Matrix>(preconditioner),
               preconditioner == Preconditioner::none ? "none" : "jacobi") {}

  /// With any preconditioner of kernels/preconditioners/. On several ranks, each gives its own block and border.
  Solver(const Space& space, const Matrix& a, Krylov method, detail::MakePreconditioner<Matrix> preconditioner,
         std::string name = "given", std::shared_ptr<detail::Border<Scalar>> border = nullptr)
      : method_(method),
        given_(std::move(preconditioner)),
        given_name_(std::move(name)),
        system_(space, a, std::move(border)),
        refinement_(space, system_) {
    choose(space);
  }
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Solves Ax = b, starting from the given x, and waits for the result. If b is zero, so is x. The iterations of all
  /// attempts count. A later solve begins with the attempt that worked.
  CgResult solve(const Space& space, typename Matrix::Input b, typename Matrix::Output x, const CgOptions& options = {},
                 const Progress& progress = {}) {
    detail::require_length("b", b.size(), system_.rows());
    detail::require_length("x", x.size(), system_.rows());
    const auto copy_of = [&](const Scalar* vector, Scalar sign) {
      auto copy = detail::allocate<Space, Scalar>("solver_copy", system_.rows());
      detail::axpby(space, system_.rows(), sign, vector, Scalar(0), copy.data());
      return copy;
    };
    const auto negated_b = negated_ ? copy_of(b.data(), -1) : detail::Array<Space, Scalar>();
    const auto guess = choices_.size() > 1 ? copy_of(x.data(), 1) : detail::Array<Space, Scalar>();
    attempts_.clear();
    for (std::int64_t spent = 0;;) {
      attempts_.push_back(choices_[current_]);
      CgResult result = attempts_.back().result =
          attempt(space, negated_ ? negated_b.data() : b.data(), x.data(), options, spent, progress);
      result.iterations = spent += result.iterations;
      if (is_final(result) || spent >= options.max_iterations || attempts_.size() == choices_.size()) return result;
      detail::axpby(space, system_.rows(), Scalar(1), guess.data(), Scalar(0), x.data());
      prepare(space, (current_ + 1) % choices_.size());
    }
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place. If the choice
  /// stands, the preconditioner keeps what depends on the pattern alone, and multigrid its aggregates.
  void update_values(const Space& space, typename Matrix::Input values) {
    system_.update_values(space, values);
    choose(space);
  }

  /// What the last solve tried, in order. Before any, it is empty.
  const std::vector<Attempt>& attempts() const { return attempts_; }

  /// The product's layout, and what the preconditioner's set-up made.
  std::string description() const {
    const std::string made = preconditioner_ ? preconditioner_->description() : "";
    return system_.plan().description() + (made.empty() ? "" : "; " + made);
  }

  /// What the product's layout gains from, as Spmv says it.
  std::string gains_from() const { return system_.plan().gains_from(); }

  /// The memory that the preconditioner keeps.
  std::int64_t preconditioner_bytes() const { return preconditioner_ ? preconditioner_->held_bytes() : 0; }

 private:
  void choose(const Space& space) {
    negated_ = system_.all_rows() > 0 && system_.inverse_diagonal(space).greatest < 0;
    if (negated_) system_.update_values(space, system_.block().values, true);
    detail::Survey found = detail::survey(space, system_);
    if (preconditioner_ && choices_[current_].preconditioner == "amg") found.narrow = false;  // Its set-up is paid for.
    const std::vector<Attempt> before =
        std::exchange(choices_, detail::choose_attempts(found, detail::on_gpu<Space>, method_, given_name_));
    for (Attempt& choice : choices_) choice.reason += negated_ ? " (A was negated, for its diagonal is negative)" : "";
    const bool stands = preconditioner_ && before[current_].method == choices_[0].method &&
                        before[current_].preconditioner == choices_[0].preconditioner;
    if (!stands) return prepare(space, 0);
    current_ = 0;
    preconditioner_->update_values(space);
  }

  void prepare(const Space& space, std::size_t choice) {
    space.fence();
    const Attempt& next = choices_[current_ = choice];
    const std::string& name = next.preconditioner;
    preconditioner_.reset();
    system_.definite = next.method == Krylov::cg;
    if (given_) {
      preconditioner_ = given_(space, system_);
    } else if (name == "amg") {
      preconditioner_ = Amg()(space, system_);
    } else if (name == "ilu") {
      preconditioner_ = Ilu()(space, system_);
    } else if (name == "jacobi") {
      preconditioner_ = std::make_unique<detail::JacobiPreconditioner<Matrix>>(space, system_);
    }
    if (next.method == Krylov::cg) {
      iteration_.emplace(std::in_place_index<2>, space, system_, preconditioner_.get());
    } else if (next.method == Krylov::bicgstab) {
      iteration_.emplace(std::in_place_index<0>, space, system_);
    } else {
      iteration_.emplace(std::in_place_index<1>, space, system_);
    }
  }

  /// Where there is another to try, an attempt goes on in rounds, for as long as each halves the residual.
  CgResult attempt(const Space& space, const Scalar* b, Scalar* x, const CgOptions& options, std::int64_t spent,
                   const Progress& progress) {
    const bool multigrid = !given_ && choices_[current_].preconditioner == "amg";
    const bool patient = choices_.size() == 1 || (system_.definite && !multigrid);
    const std::int64_t round = patient ? options.max_iterations : !multigrid ? 1000 : system_.definite ? 500 : 50;
    const std::int64_t trial = choices_[current_].most_iterations;
    const std::int64_t limit = std::min(options.max_iterations - spent, trial > 0 ? trial : options.max_iterations);
    std::int64_t taken = 0;
    const Progress of_whole_solve = [&](const CgResult& own) {
      progress({own.status, spent + taken + own.iterations, own.relative_residual});
    };
    for (double before = 1;;) {
      const CgOptions own{options.tolerance, std::min(round, limit - taken), options.criterion};
      const auto run = [&](auto& iteration) {
        return refinement_.solve(space, iteration, preconditioner_.get(), b, x, own,
                                 progress ? of_whole_solve : Progress());
      };
      CgResult result = std::visit(run, *iteration_);
      result.iterations = taken += result.iterations;
      if (result.status != CgStatus::iteration_limit || taken >= limit) return result;
      if (!(result.relative_residual < before / 2)) return {CgStatus::stalled, taken, result.relative_residual};
      before = result.relative_residual;
    }
  }

  /// CG under a preconditioner that is surely positive definite fails for want of a solution, or else for want of a
  /// positive definite matrix.
  bool is_final(const CgResult& result) const {
    const bool trusted = system_.definite && (given_ || choices_[current_].preconditioner == "jacobi");
    const bool undecided =
        result.status == CgStatus::not_positive_definite || result.status == CgStatus::iteration_limit;
    return result.status == CgStatus::converged || (trusted && !undecided);
  }

  Krylov method_;
  detail::MakePreconditioner<Matrix> given_;
  std::string given_name_;
  detail::LinearSystem<Matrix> system_;
  detail::Refinement<Matrix> refinement_;
  bool negated_ = false;
  std::vector<Attempt> choices_;
  std::size_t current_ = 0;
  std::vector<Attempt> attempts_;
  std::unique_ptr<detail::PreconditionerFor<Matrix>> preconditioner_;
  std::optional<
      std::variant<detail::BicgstabIteration<Matrix>, detail::GmresIteration<Matrix>, detail::CgIteration<Matrix>>>
      iteration_;
};

}  // namespace sparsemark
