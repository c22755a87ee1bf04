// Every strategy against a plain loop. The values are small whole numbers, so any order of summing gives the same bits.

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "harness/device/device.hpp"
#include "matrices/generate/random.hpp"
#include "matrices/mesh/colours.hpp"
#include "matrices/mesh/mesh.hpp"
#include "matrices/spec.hpp"
#include "suites/mesh/runners.hpp"
#include "tests/kernels/patterns.hpp"

namespace sparsemark::detail {
namespace {

HostArray<double> numbers(std::size_t count, int seed) {
  const auto values = test::whole_numbers(count, seed);
  return {values.begin(), values.end()};
}

/// Cell 100 touches a third of the others, and the last cells touch none.
HostMatrix hub() {
  return pattern_by_draws({0, 1000}, 1000, 300, 0, [](std::int64_t i, const Random&, auto emit) {
    emit(100, 3 * i);
    emit(3 * i, 100);
  });
}

class MeshStrategies : public testing::TestWithParam<const char*> {
 protected:
  MeshStrategies() {
    for (int cell = 0; cell < mesh_.cells; ++cell) product_.push_back(diagonal_[cell] * x_[cell]);
    for (int face = 0; face < mesh_.faces(); ++face) {
      const int owner = mesh_.owner[face];
      const int neighbour = mesh_.neighbour[face];
      product_[owner] += upper_[face] * x_[neighbour];
      product_[neighbour] += lower_[face] * x_[owner];
      integral_[owner] += lower_[face];
      integral_[neighbour] -= lower_[face];
      flux_.push_back(upper_[face] * x_[upper_[face] > 0 ? owner : neighbour]);
    }
  }

  void check(const MeshRunner& run, const Labels& order = {}) const {
    const auto ordered = [&](const HostArray<double>& values) {
      return order.empty() ? values : gathered(values, order);
    };
    const device::Vector diagonal(diagonal_);
    const device::Vector upper(ordered(upper_));
    const device::Vector lower(ordered(lower_));
    const device::Vector x(x_);
    const device::Vector flux(mesh_.faces());
    for (const bool past_cache : {false, true}) {
      const auto result = [&](MeshOperator which, const device::Vector& output) {
        output.fill(NAN);
        run(which, {diagonal.data(), upper.data(), lower.data(), x.data(), y_.data(), flux.data(), past_cache});
        return output.download();
      };
      EXPECT_EQ(result(MeshOperator::ldu_spmv, y_), product_);
      EXPECT_EQ(result(MeshOperator::integrate, y_), integral_);
      EXPECT_EQ(result(MeshOperator::flux, flux), ordered(flux_));
    }
  }

  const HostMesh mesh_ = mesh_of(GetParam() == std::string("hub") ? hub() : load_matrix(GetParam()));
  const HostArray<double> diagonal_ = numbers(mesh_.cells, 1);
  const HostArray<double> upper_ = numbers(mesh_.faces(), 2);
  const HostArray<double> lower_ = numbers(mesh_.faces(), 3);
  const HostArray<double> x_ = numbers(mesh_.cells, 4);
  HostArray<double> product_;
  HostArray<double> integral_ = HostArray<double>(mesh_.cells, 0.0);
  HostArray<double> flux_;
  const DeviceFaces faces_{mesh_.cells, mesh_.owner, mesh_.neighbour};
  const device::Vector y_{mesh_.cells};
};

INSTANTIATE_TEST_SUITE_P(, MeshStrategies,
                         testing::Values("mesh:cells=1", "mesh:cells=33", "mesh:cells=2500,neighbours=4",
                                         "mesh:cells=3001,numbering=scattered", "mesh:cells=700,neighbours=64", "hub",
                                         "stencil:points=9,n=70"));

TEST_P(MeshStrategies, Atomic) { check(atomic_runner(faces_)); }
TEST_P(MeshStrategies, ScatterView) { check(scatter_view_runner(faces_, y_.data())); }
TEST_P(MeshStrategies, Gather) { check(gather_runner(mesh_, faces_)); }

TEST_P(MeshStrategies, EdgeColour) {
  const FaceColours colours = colour_faces(mesh_);
  const DeviceFaces faces(mesh_.cells, gathered(mesh_.owner, colours.order), gathered(mesh_.neighbour, colours.order));
  check(colour_runner(faces, colours.colour_start), colours.order);
}

TEST_P(MeshStrategies, Partition) {
  if (device::is_gpu()) GTEST_SKIP() << "it is for a CPU";
  for (const int parts : {1, 2, 5, 40}) check(partition_runner(faces_, partition_mesh(mesh_, parts)));
}

TEST_P(MeshStrategies, DiagonalColour) {
  const std::map<int, std::vector<int>> kept_by_size{{64, {0, 1, 3, 8}}, {320, {0}}, {1280, {0, 1, 2}}};
  for (const auto& [size, kept] : kept_by_size) {
    const BlockPlan plan = plan_blocks(mesh_, size, kept);
    check(block_runner(mesh_.cells, plan), plan.order);
  }
}

}  // namespace
}  // namespace sparsemark::detail
