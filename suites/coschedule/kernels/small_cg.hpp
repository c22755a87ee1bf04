#pragma once
// CG from the tuned solver's passes, with no wait for the device and at a launch size that a policy chooses.

#include <optional>

#include "kernels/cg/one_launch.hpp"
#include "kernels/krylov/scalars.hpp"
#include "kernels/spmv/csr_row.hpp"
#include "kernels/vector/dot.hpp"
#include "suites/coschedule/kernels/sized.hpp"

namespace sparsemark::detail::coschedule {

using Vectors = CgVectors<Space, double>;

struct InvertDiagonal {
  CsrArrays<device::Csr> a;
  double* inverse;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const { inverse[row] = 1 / a.diagonal(row); }
};

/// x = 0, r = b and p = z, adding to r·r and r·z.
struct StartFromZero {
  Vectors v;
  const double* b;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, At::Values* sums) const {
    const At::Values r = at(b);
    const At::Values z = v.precondition(at, r);
    at.store(v.x, At::Values::broadcast(0));
    at.store(v.r, r);
    at.store(v.p, z);
    sums[0] += r * r;
    sums[1] += r * z;
  }
};

using State = CgState<double>;

struct BeginState {
  State* state;
  double tolerance;

  KOKKOS_FUNCTION void operator()(const double* rr_and_rz) const {
    const double sums[] = {rr_and_rz[0], rr_and_rz[1], rr_and_rz[0]};
    *state = State(tolerance);
    state->take(State::Begin(), sums);
  }
};

class SmallCg {
 public:
  SmallCg(const device::Matrix& a, device::Vector b, device::Vector x, double tolerance, CgForm form)
      : a_(a), b_(std::move(b)), x_(std::move(x)), tolerance_(tolerance) {
    if (form == CgForm::plain) return;
    inverse_diagonal_ = allocate<Space, double>("inverse_diagonal", a.rows);
    v_.inverse_diagonal = inverse_diagonal_.data();
    one_launch_.emplace(Space(), views_);
  }

  void start(const Launch& launch) const {
    if (one_launch_)
      for_each_sized(launch, "sparsemark::cg::diagonal", a_.rows, InvertDiagonal{arrays_, inverse_diagonal_.data()});
    sum<2>(launch, "sparsemark::cg::start", StartFromZero{v_, b_.data()}, BeginState{v_.state, tolerance_});
  }

  void iterate(const Launch& launch, std::int64_t count) const {
    if (one_launch_) {
      note_shape(launch, "sparsemark::cg::one_launch", one_launch_->teams(launch.size), Shape<Space>::resident_teams);
      return one_launch_->iterate(launch.instance.space, views_, v_, count, launch.size);
    }
    for (; count > 0; --count) queue_iteration(launch);
  }

  CgResult result() const { return read_element(Space(), state_, 0).report(); }

 private:
  void queue_iteration(const Launch& launch) const {
    for_each_sized(launch, "sparsemark::csr_row", a_.rows, MultiplyRow<device::Csr>{arrays_, {1, v_.p, 0, v_.ap}});
    sum<1>(launch, "sparsemark::cg::pap", DotTerm<Space, double>{v_.p, v_.ap},
           EndSum<State, State::Curvature>{v_.state});
    sum<2>(launch, "sparsemark::cg::residual", UpdateResidual<Space, double>{v_},
           EndSum<State, State::Residual>{v_.state});
    for_each_sized(launch, "sparsemark::cg::direction", At::items(a_.rows),
                   AtElements<Space, double, UpdateDirection<Space, double>>{a_.rows, {v_}});
  }

  /// The teams of a sum fix the order of its terms, so their number is the same at every launch size.
  template <int Count, class Term, class Finish>
  void sum(const Launch& launch, const char* label, const Term& term, const Finish& finish) const {
    constexpr int most_teams = on_gpu<Space> ? Reduction<Space, double>::max_teams : 48;
    const std::int64_t items = At::items(a_.rows);
    const std::int64_t per_team = round_up(divide_up(items, most_teams), team_size);
    const Split split{items, static_cast<int>(divide_up(items, per_team)), per_team};
    note_shape(launch, label, split.teams, Shape<Space>::resident_teams);
    reduction_.sum<At::Values, Count>(launch.instance.space, label, split,
                                      AtElements<Space, double, Term>{a_.rows, term}, finish);
  }

  device::Matrix a_;
  device::Vector b_;
  device::Vector x_;
  double tolerance_;
  device::Csr views_ = device::views_of(a_);
  CsrArrays<device::Csr> arrays_{views_};
  Array<Space, double> inverse_diagonal_;
  std::optional<OneLaunch<device::Csr>> one_launch_;
  device::Vector r_{a_.rows};
  device::Vector p_{a_.rows};
  device::Vector ap_{a_.rows};
  Array<Space, State> state_ = allocate<Space, State>("cg_state", 1);
  Reduction<Space, double> reduction_{Space()};
  Vectors v_{a_.rows, x_.data(), r_.data(), p_.data(), ap_.data(), r_.data(), nullptr, state_.data()};
};

}  // namespace sparsemark::detail::coschedule
