#pragma once
// A mesh with its fields, the strategies that run the operators on it, and their cases.

#include <array>

#include "harness/verify.hpp"
#include "operations/cg/operation.hpp"
#include "suites/mesh/runners.hpp"

namespace sparsemark::detail {

/// The operator's result by a plain serial loop over the faces, in the mesh's order.
Expected expected_of(MeshOperator which, const HostMesh& mesh, const LduValues& values, const HostArray<double>& x);

/// A mesh with random fields. They are never a file's own values, whose symmetry would hide a swap of the two ends.
struct MeshInput {
  explicit MeshInput(HostMesh source) : mesh(std::move(source)) {}

  HostMesh mesh;
  LduValues values{random_vector(mesh.cells, 1), random_vector(mesh.faces(), 2), random_vector(mesh.faces(), 3)};
  HostArray<double> host_x = random_vector(mesh.cells, 4);

  DeviceFaces faces{mesh.cells, mesh.owner, mesh.neighbour};
  device::Vector diagonal{values.diagonal};
  device::Vector upper{values.upper};
  device::Vector lower{values.lower};
  device::Vector x{host_x};
  device::Vector y{mesh.cells};
  device::Vector flux{mesh.faces()};

  std::map<MeshOperator, Expected> expected;
};

/// A strategy, set up for one mesh and all its operators.
struct Strategy {
  MeshRunner run;
  /// By operator: the bytes of its own arrays, beside the fields, that a run must move.
  std::array<double, 3> own_bytes{};
  /// The mesh's number for each of its faces. Empty if it keeps the mesh's order.
  Labels order{};
  bool on_host = false;
  std::string plan{};
  Counters counters{};
  Trace picture{};

  using Factory = Strategy(const MeshInput&);
};

using StrategyMaker = Variant<Strategy>;

/// `scratch_bytes` is what a team of `diagonal-colour` may use, or 0 for the device's default.
std::vector<StrategyMaker> mesh_strategies(std::int64_t scratch_bytes);

/// The blocks near the middle of the main diagonal, as the report draws them.
Trace picture_of(const HostMesh& mesh, const BlockPlan& plan);

/// A strategy with the fields in its order of faces, where it can reach them.
class Planned {
 public:
  Planned(const StrategyMaker& maker, const MeshInput& in);
  Planned(const Planned&) = delete;
  Planned& operator=(const Planned&) = delete;

  void run(MeshOperator which) const { strategy.run(which, fields_); }
  Verdict verify(MeshOperator which);

  const Strategy strategy;

 private:
  const MeshInput& in_;
  device::Vector upper_ = in_.upper;
  device::Vector lower_ = in_.lower;
  HostArray<double> host_y_;
  HostArray<double> host_flux_;
  MeshFields fields_{};
};

Prepared prepare_operator(MeshOperator which, const std::shared_ptr<Planned>& planned, const MeshInput& in);

/// `ldu-spmv` by the tuned SpMV, on a copy in CSR form.
Prepared prepare_csr(const MeshInput& in);

}  // namespace sparsemark::detail
