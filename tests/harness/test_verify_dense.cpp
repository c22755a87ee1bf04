#include "operations/dense/operation.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "suites/dense/operands.hpp"

namespace sparsemark::detail {
namespace {

/// As deep as the largest product measured, where the bounds are widest.
template <class T>
class GemmCheck : public testing::Test {
 protected:
  /// Summed in T, in order.
  void multiply(const std::function<T(T)>& read) {
    for (std::int64_t i = 0; i < c.rows; ++i) {
      for (std::int64_t j = 0; j < c.cols; ++j) {
        at(i, j) = 0;
        for (std::int64_t k = 0; k < a.cols; ++k)
          at(i, j) += read(a.values[i * a.cols + k]) * read(b.values[k * b.cols + j]);
      }
    }
  }
  void SetUp() override {
    multiply([](T value) { return value; });
  }
  T& at(std::int64_t i, std::int64_t j) { return c.values[i * c.cols + j]; }
  Verdict verdict() const { return reference.check(c.to_read()); }

  OwnedMatrix<T> a = random_rows<T>(1, 0, 30, 8192);
  OwnedMatrix<T> b = random_rows<T>(2, 0, 8192, 20);
  OwnedMatrix<T> c{30, 20, device::Memory::host};
  GemmReference<T> reference{a.to_read(), b.to_read()};
};

using Scalars = testing::Types<double, float>;
TYPED_TEST_SUITE(GemmCheck, Scalars);

TYPED_TEST(GemmCheck, PassesARightProduct) {
  EXPECT_EQ(this->verdict().problem, "");
  EXPECT_GT(this->verdict().error, 0.01);
  EXPECT_LT(this->verdict().error, 0.5);
}

TYPED_TEST(GemmCheck, CatchesOneLostTermOrNanInAnyRow) {
  for (std::int64_t i = 0; i < this->c.rows; ++i) {
    TypeParam& element = this->at(i, i % 20);
    const TypeParam right = element;
    for (const TypeParam wrong : {right - this->a.values[i * 8192] * this->b.values[i % 20], TypeParam(NAN)}) {
      element = wrong;
      EXPECT_NE(this->verdict().problem.find(std::to_string(i + 1)), std::string::npos) << i;
    }
    element = right;
  }
}

TYPED_TEST(GemmCheck, CatchesInputsRoundedToTf32) {
  this->multiply([](TypeParam value) { return std::round(value * 2048) / 2048; });
  EXPECT_EQ(this->verdict().problem.substr(0, 9), "in row 1,");
}

TEST(RandomRows, AShareIsThoseRowsOfTheWhole) {
  const auto whole = random_rows<float>(1, 0, 9, 5);
  EXPECT_TRUE(std::equal(whole.values + 20, whole.values + 35, random_rows<float>(1, 4, 3, 5).values));
  EXPECT_NE(random_rows<float>(2, 0, 1, 5).values[0], whole.values[0]);
}

}  // namespace
}  // namespace sparsemark::detail
