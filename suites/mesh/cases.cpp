#include <cfloat>
#include <cmath>

#include "harness/machine.hpp"
#include "matrices/mesh/mesh.hpp"
#include "matrices/support/parallel.hpp"
#include "suites/mesh/strategies.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {

Expected expected_of(MeshOperator which, const HostMesh& mesh, const LduValues& values, const HostArray<double>& x) {
  const std::size_t length = which == MeshOperator::flux ? mesh.faces() : mesh.cells;
  Expected result{HostArray<double>(length), HostArray<double>(length)};
  if (which == MeshOperator::flux) {
    for_each_index(mesh.faces(), [&](std::int64_t face) {
      const double velocity = values.upper[face];
      result.value[face] = velocity * x[velocity >= 0 ? mesh.owner[face] : mesh.neighbour[face]];
      result.bound[face] = 0;
    });
    return result;
  }

  const bool product = which == MeshOperator::ldu_spmv;
  for_each_index(mesh.cells, [&](std::int64_t cell) {
    result.value[cell] = product ? values.diagonal[cell] * x[cell] : 0;
    result.bound[cell] = std::abs(result.value[cell]);
  });
  const auto add = [&](std::int32_t cell, double term) {
    result.value[cell] += term;
    result.bound[cell] += std::abs(term);
  };
  for (std::int32_t face = 0; face < mesh.faces(); ++face) {
    const std::int32_t owner = mesh.owner[face];
    const std::int32_t neighbour = mesh.neighbour[face];
    add(owner, product ? values.upper[face] * x[neighbour] : values.lower[face]);
    add(neighbour, product ? values.lower[face] * x[owner] : -values.lower[face]);
  }
  // A sum of n terms is off by at most n·ε/2 of their sizes, and so is this one.
  for_each_index(mesh.cells, [&](std::int64_t cell) {
    const auto faces = [&](const Labels& start) { return start[cell + 1] - start[cell]; };
    result.bound[cell] *= (faces(mesh.owned_start) + faces(mesh.incoming_start) + 2) * DBL_EPSILON;
  });
  return result;
}

namespace {

/// Each array counts once, however often a strategy returns to it.
Work work_of(MeshOperator which, const HostMesh& mesh, double own_bytes) {
  const double faces = mesh.faces();
  const double cells = mesh.cells;
  const auto work = [&](double flops, double field_bytes) {
    return Work{flops, field_bytes + 8 * faces, field_bytes + own_bytes, field_bytes + own_bytes};
  };
  if (which == MeshOperator::flux) return work(faces, 16 * faces + 8 * cells);
  if (which == MeshOperator::integrate) return work(2 * faces, 8 * faces + 8 * cells);
  return work(4 * faces + cells, 16 * faces + 24 * cells);
}

}  // namespace

Planned::Planned(const StrategyMaker& maker, const MeshInput& in) : strategy(maker.make(in)), in_(in) {
  const bool past_cache = usable_caches().empty() || std::int64_t{16} * in.mesh.faces() > usable_caches().back().bytes;
  if (!strategy.order.empty()) {
    upper_ = device::Vector(gathered(in.values.upper, strategy.order));
    lower_ = device::Vector(gathered(in.values.lower, strategy.order));
  }
  fields_ = {in.diagonal.data(), upper_.data(), lower_.data(), in.x.data(), in.y.data(), in.flux.data(), past_cache};
  if (!strategy.on_host || !device::is_gpu()) return;
  host_y_.resize(in.mesh.cells);
  host_flux_.resize(in.mesh.faces());
  fields_ = {in.values.diagonal.data(),
             in.values.upper.data(),
             in.values.lower.data(),
             in.host_x.data(),
             host_y_.data(),
             host_flux_.data(),
             std::int64_t{16} * in.mesh.faces() > host_cache_bytes()};
}

Verdict Planned::verify(MeshOperator which) {
  const bool on_faces = which == MeshOperator::flux;
  const bool apart = strategy.on_host && device::is_gpu();
  HostArray<double>& host = on_faces ? host_flux_ : host_y_;
  const device::Vector& output = on_faces ? in_.flux : in_.y;
  run(which);  // Whatever a run leaves behind in the plan would spoil the next.
  apart ? std::fill(host.begin(), host.end(), NAN) : output.fill(NAN);
  run(which);
  const Expected& expected = in_.expected.at(which);
  if (apart) return compare(host, expected);
  if (!on_faces || strategy.order.empty()) return compare(output.download(), expected);
  return compare(output.download(),
                 {gathered(expected.value, strategy.order), gathered(expected.bound, strategy.order)});
}

Prepared prepare_operator(MeshOperator which, const std::shared_ptr<Planned>& planned, const MeshInput& in) {
  const Strategy& strategy = planned->strategy;
  Prepared prepared{work_of(which, in.mesh, strategy.own_bytes[static_cast<int>(which)]), [=] { planned->run(which); },
                    [=] { return planned->verify(which); }, strategy.plan};
  if (strategy.on_host && device::is_gpu()) prepared.work.working_set_bytes = 0;  // The roofs are the GPU's.
  prepared.counters = [planned] { return planned->strategy.counters; };
  if (which == MeshOperator::ldu_spmv) prepared.trace = [planned] { return planned->strategy.picture; };
  return prepared;
}

Prepared prepare_csr(const MeshInput& in) {
  const auto a = std::make_shared<device::Matrix>(matrix_of(in.mesh, in.values));
  const std::shared_ptr<SpmvOperation<double>> product = make_tuned_spmv(*a);
  const auto run = [a, product, &in] { product->apply(1, in.x.data(), 0, in.y.data()); };
  const auto verify = [run, &in] {
    in.y.fill(NAN);
    run();
    return compare(in.y.download(), in.expected.at(MeshOperator::ldu_spmv));
  };
  Work work = work_of(MeshOperator::ldu_spmv, in.mesh, 0);
  work.moved_bytes = work.working_set_bytes = product->moved_bytes();
  Prepared prepared{work, run, verify, product->plan()};
  prepared.gains_from = product->gains_from();
  return prepared;
}

}  // namespace sparsemark::detail
