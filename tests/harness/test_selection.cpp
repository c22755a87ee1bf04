#include <gtest/gtest.h>

#include "harness/device/selection.hpp"
#include "kernels/portability/gpu_description.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

std::vector<int> kept(const std::string& filter) {
  const std::vector<DeviceListing> node{
      {0, "NVIDIA T400"}, {1, "NVIDIA H200"}, {2, "NVIDIA H200"}, {3, "NVIDIA GeForce RTX 4090"}};
  std::vector<int> indices;
  for (const DeviceListing& listing : device::filtered(node, filter)) indices.push_back(listing.index);
  return indices;
}

TEST(DeviceFilter, KeepsAndLeavesOutByIndexOrName) {
  EXPECT_EQ(kept(""), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(kept("2, 0"), (std::vector{0, 2}));
  EXPECT_EQ(kept("h200"), (std::vector{1, 2}));
  EXPECT_EQ(kept("4090"), (std::vector{3}));
  EXPECT_EQ(kept("^T400"), (std::vector{1, 2, 3}));
  EXPECT_EQ(kept("H200,^1,^absent"), (std::vector{2}));
}

TEST(DeviceFilter, RefusesWhatNamesNothingOrLeavesNothing) {
  for (const char* filter : {"4", "0,A100", "^nvidia", "0,,1", "^"}) EXPECT_THROW(kept(filter), InputError) << filter;
}

TEST(VisibleDevices, AreTakenInTheOrderOfTheList) {
  const std::vector<DeviceListing> node{{0, "T400"}, {1, "H200"}, {2, "H200"}};
  const std::vector<DeviceListing> listed = device::visible(node, "2, 0");
  ASSERT_EQ(listed.size(), 2U);
  EXPECT_EQ(listed[0].index, 2);
  EXPECT_EQ(listed[1].index, 0);
  EXPECT_THROW(device::filtered(listed, "1"), InputError);
  for (const char* list : {"", "3", "-1", "0,", "H200"}) EXPECT_THROW(device::visible(node, list), InputError) << list;
}

TEST(AmdCaches, IncludeTheLevelThatTheRuntimeLeavesOut) {
  const auto mebibytes = [](const char* arch, std::int64_t l2, int units) {
    const GpuCaches caches = amd_caches(arch, l2 << 20, units);
    return std::vector{caches.l2_bytes >> 20, caches.last_bytes() >> 20};
  };
  using Sizes = std::vector<std::int64_t>;
  EXPECT_EQ(mebibytes("gfx90a:sramecc+:xnack-", 8, 110), (Sizes{8, 8}));
  EXPECT_EQ(mebibytes("gfx942:sramecc+:xnack-", 4, 304), (Sizes{32, 256}));
  EXPECT_EQ(mebibytes("gfx942", 4, 228), (Sizes{24, 256}));
  EXPECT_EQ(mebibytes("gfx950", 4, 256), (Sizes{32, 256}));
  EXPECT_EQ(mebibytes("gfx1030", 4, 40), (Sizes{4, 128}));
  EXPECT_EQ(mebibytes("gfx1100", 6, 48), (Sizes{6, 96}));
  EXPECT_EQ(mebibytes("gfx1300", 8, 64), (Sizes{8, 256}));
}

}  // namespace
}  // namespace sparsemark::detail
