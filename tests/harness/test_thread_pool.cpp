// GNU OpenMP ends the threads that a smaller team leaves idle, and starts them again for the next full one. A solver
// that mixes team sizes would be timed mostly on that.

#include <gtest/gtest.h>
#include <omp.h>
#include <unistd.h>

#include "matrices/spec.hpp"
#include "operations/cg/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

std::vector<pid_t> thread_numbers() {
  std::vector<pid_t> numbers(omp_get_max_threads());
#pragma omp parallel
  numbers[omp_get_thread_num()] = gettid();
  return numbers;
}

template <class T>
class ThreadPool : public testing::Test {};
using Precisions = testing::Types<double, float>;
TYPED_TEST_SUITE(ThreadPool, Precisions);

TYPED_TEST(ThreadPool, OutlastsEverySolverAtEverySize) {
  for (const int rows : {300, 1500, 4095, 4096, 6000, 8191, 8192, 14336, 14337, 28672, 28673}) {
    const device::BasicMatrix<TypeParam> a(load_matrix("banded:width=3,shift=0.01,n=" + std::to_string(rows)));
    const device::BasicVector<TypeParam> b(rows, 1);
    for (const auto& variant : registry().of<CgOperation<TypeParam>>()) {
      if (variant.name.find("bsr") != std::string::npos) continue;  // A band has no dense blocks.
      const device::BasicVector<TypeParam> x(rows, 0);
      const auto solver = variant.make(a, Preconditioner::jacobi);
      const auto before = thread_numbers();
      solver->start(b.data(), x.data(), 0);
      EXPECT_EQ(solver->iterate(2).iterations, 2);
      EXPECT_EQ(thread_numbers(), before) << variant.name << " on " << rows << " rows";
    }
  }
}

}  // namespace
}  // namespace sparsemark::detail
