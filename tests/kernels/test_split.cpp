#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/portability/loads.hpp"
#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

struct CountVisits {
  detail::Split split;
  int* visits;

  KOKKOS_FUNCTION void operator()(int share, int chunk) const {
    split.visit<Host>(
        share, 0, [&](std::int64_t i) { ++visits[i]; }, chunk);
  }
};

TEST(Split, TheFirstThreadToComeTakesEveryChunkAndEachItemOnce) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int teams = 1 + static_cast<int>(random() % 7);
    const std::int64_t items = random() % 300;
    std::vector<std::int64_t> bounds{0, items};
    for (int t = 1; t < teams; ++t) bounds.push_back(random() % (items + 1));
    std::sort(bounds.begin(), bounds.end());
    const detail::WorkQueue queue({items, teams, detail::divide_up(items, teams),
                                   trial % 2 == 0 ? bounds.data() : nullptr, 2 + static_cast<int>(random() % 40)});
    const detail::Split& split = queue.split();

    std::vector<int> visits(items);
    for (int t = 0; t < teams; ++t) {
      split.take<Host>((t + trial) % teams, CountVisits{split, visits.data()});
      ASSERT_EQ(visits, std::vector(items, 1)) << "trial " << trial << ", thread " << t;
    }
  }
}

TEST(Split, OnlySharesPastACoresCacheAreCutAndASumHasRoomForAllChunks) {
  EXPECT_EQ(detail::in_chunks<Host>({1000, 16, 63}, 16 << 20).chunks, 1);
  EXPECT_EQ(detail::in_chunks<Host>({1000, 16, 63}, 1 << 30).chunks, 32);
  EXPECT_EQ(detail::in_chunks<Host>({1000, 1000, 1}, std::int64_t{1} << 40).chunks, 8);
}

TEST(Split, ASumThatRoundsGivesTheSameBitsWhoeverTakesItsChunks) {
  std::mt19937 random(2);
  std::vector<double> x(3'000'001);
  for (double& value : x) value = std::uniform_real_distribution(-1.0, 1.0)(random);
  const auto device_x = to_device<double>(x);
  const Dot<Space, double> dot{Space()};
  const double first = dot(Space(), device_x, device_x);
  EXPECT_NEAR(first, std::inner_product(x.begin(), x.end(), x.begin(), 0.0L), 1e-6);
  for (int again = 0; again < 20; ++again) EXPECT_EQ(dot(Space(), device_x, device_x), first);
}

TEST(Split, EachLaunchSeesItsOwnArgumentsWhetherOrNotTheyRepeat) {
  std::mt19937 random(3);
  const std::vector<double> x(50'000, 1);
  std::vector<double> y[] = {x, x};
  double expected[] = {1, 1};
  for (int launch = 0; launch < 200; ++launch) {
    const double alpha = random() % 2 == 0 ? 1 : 5;
    const auto which = random() % 2;
    axpy(Host(), alpha, Vector<Host, const double>(x.data(), x.size()),
         Vector<Host, double>(y[which].data(), x.size()));
    expected[which] += alpha;
  }
  for (const int which : {0, 1}) EXPECT_TRUE(y[which] == std::vector(x.size(), expected[which]));
}

TEST(Prefetch, ABlockAsksForAllOfTheNextWithEachPageInOrder) {
  constexpr std::uintptr_t block = 0x7f1234568000;
  for (const std::uintptr_t skew : {0, 8, 127}) {
    std::uintptr_t at = block + skew;
    for (std::uintptr_t place = 0; place < 4096; place += 128) {
      for (std::uintptr_t page = 8; page < 16; ++page, at += 128) {
        ASSERT_EQ(at + detail::spread_distance(at), block + 4096 * page + place);
      }
    }
  }
}

}  // namespace
}  // namespace sparsemark::test
