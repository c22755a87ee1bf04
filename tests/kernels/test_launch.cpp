#include "kernels/launch/all_teams.hpp"
#include "kernels/vector/axpy.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {

using detail::AllTeams;
using detail::Shape;

/// Each thread writes its number, and then all sum what a thread of another team wrote.
struct SumAcrossTeams {
  unsigned* counters;
  double* numbers;
  double* parts;
  double* total;
  int shares;

  KOKKOS_FUNCTION void operator()(const detail::Team<Space>& team) const {
    const std::int64_t threads = std::int64_t{shares} * Shape<Space>::team_size;
    AllTeams<Space, double> all(counters, shares);
    if (!all.join(team)) return;
    all.run(team, [&](std::int64_t thread) { numbers[thread] = static_cast<double>(thread); });
    double sum = 0;
    all.sum<1>(team, parts, &sum, [&](std::int64_t thread, double* term) { *term = numbers[threads - 1 - thread]; });
    if (all.leads(team)) *total += sum;
  }
};

namespace {

TEST(AllTeams, FinishEvenIfOnlySomeOfThemFitOnTheDevice) {
  const int teams = 3 * Space().concurrency() / Shape<Space>::team_size + 1;
  const double threads = 1.0 * teams * Shape<Space>::team_size;
  const Owned<double> numbers("numbers", static_cast<std::size_t>(threads));
  const Owned<double> parts("parts", teams);
  for (const int launched : {teams, 2, 1}) {
    const Owned<unsigned> counters("counters", AllTeams<Space, double>::counter_count);
    const Owned<double> total("total", 1);
    detail::launch_teams("test", detail::Teams<Space>(Space(), launched, Shape<Space>::team_size),
                         SumAcrossTeams{counters.data(), numbers.data(), parts.data(), total.data(), teams});
    EXPECT_EQ(to_host(total)[0], threads * (threads - 1) / 2) << launched << " teams";
  }
}

#if defined(KOKKOS_ENABLE_CUDA)
/// Reads the far end, which the launch before wrote last, by the loads that a compiler is most free to move.
struct CountFromTheFarEnd {
  const double* from;
  double* to;
  std::int64_t last;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    to[i] = (detail::read_unchanging(from + last - i) + detail::read_past_l1(from + last)) / 2 + 1;
  }
};

TEST(Launches, SeeAllThatTheOneBeforeWrote) {
  constexpr int launches = 200;
  for (const std::int64_t length : {1, 3000, 600000}) {
    const Owned<double> both[] = {Owned<double>("even", length), Owned<double>("odd", length)};
    for (int k = 0; k < launches; ++k)
      detail::for_each(Space(), "count", length,
                       CountFromTheFarEnd{both[k % 2].data(), both[1 - k % 2].data(), length - 1});
    EXPECT_TRUE(to_host(both[0]) == std::vector<double>(length, launches)) << length;
  }
}

TEST(Launches, LeaveTheDeviceItsL1Cache) {
  const auto x = to_device<double>(whole_numbers(10, 1));
  axpy(Space(), 1, x, x);
  cudaFuncCache preference = cudaFuncCachePreferShared;
  ASSERT_EQ(cudaDeviceGetCacheConfig(&preference), cudaSuccess);
  EXPECT_EQ(preference, cudaFuncCachePreferNone);
}
#endif

using Host = Kokkos::DefaultHostExecutionSpace;

TEST(HostPacks, UseTheWidestRegistersThatTheCompilerWasGiven) {
#if defined(__AVX512VL__) || __ARM_FEATURE_SVE_BITS == 512
  const int lanes = 8;
#elif defined(__AVX2__) || __ARM_FEATURE_SVE_BITS == 256
  const int lanes = 4;
#elif defined(__ARM_NEON)
  const int lanes = 2;
#else
  const int lanes = 1;
#endif
  std::printf("A host register holds %d doubles.\n", lanes);
  EXPECT_EQ((detail::Pack<Host, double, 8>::lanes), lanes);
}

/// In a GPU build this is the only test of the host's kernels.
TEST(HostPacks, GiveTheSumsOfAPlainLoopAtEveryLength) {
  for (std::size_t length = 0; length < 70; ++length) {
    std::vector<double> x = whole_numbers(length, 1);
    std::vector<double> y = whole_numbers(length + 1, 2);
    std::vector<double> expected = y;
    for (std::size_t i = 0; i < length; ++i) expected[i] += 3 * x[i];
    axpy(Host(), 3, Vector<Host, double>(x.data(), length), Vector<Host, double>(y.data(), length));
    EXPECT_EQ(y, expected);
  }
}

}  // namespace
}  // namespace sparsemark::test
