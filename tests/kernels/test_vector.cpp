#include <cmath>
#include <numeric>

#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {
namespace {

template <class Scalar>
class VectorTest : public testing::Test {};

using Scalars = testing::Types<double, float>;
TYPED_TEST_SUITE(VectorTest, Scalars);

// The last needs more teams on a GPU than a sum may have.
constexpr std::size_t lengths[] = {0, 1, 3, 15, 16, 17, 31, 33, 97, 127, 128, 129, 1023, 1025, 100003, 9000001};

TYPED_TEST(VectorTest, DotMatchesTheOracleEveryTime) {
  const Dot<Space, TypeParam> dot{Space()};
  for (const std::size_t length : lengths) {
    const auto x = whole_numbers(length, 1);
    const auto y = whole_numbers(length, 2);
    const auto device_x = to_device<TypeParam>(x);
    const auto device_y = to_device<TypeParam>(y);
    const double expected = std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
    for (int again = 0; again < 3; ++again) EXPECT_EQ(dot(Space(), device_x, device_y), expected) << length;
  }
}

TYPED_TEST(VectorTest, AxpyChangesAnUnalignedRangeAndNothingAroundIt) {
  for (const std::size_t length : lengths) {
    const auto x = whole_numbers(length, 1);
    auto y = whole_numbers(length + 200, 2);
    const auto device_y = to_device<TypeParam>(y);
    axpy(Space(), 3, to_device<TypeParam>(x),
         Kokkos::subview(device_y, std::pair<std::size_t, std::size_t>(1, length + 1)));
    for (std::size_t i = 0; i < length; ++i) y[i + 1] += 3 * x[i];
    EXPECT_EQ(to_host(device_y), y) << length;
  }
}

TYPED_TEST(VectorTest, RefusesVectorsOfDifferentLengths) {
  const Owned<TypeParam> x("x", 3);
  const Owned<TypeParam> y("y", 4);
  const Dot<Space, TypeParam> dot{Space()};
  EXPECT_THROW(axpy(Space(), 1, x, y), std::invalid_argument);
  EXPECT_THROW(dot(Space(), x, y), std::invalid_argument);
}

}  // namespace
}  // namespace sparsemark::test
