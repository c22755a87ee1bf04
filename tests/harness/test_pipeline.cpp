#include "suites/dense/pipeline.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "matrices/errors.hpp"
#include "operations/dense/operation.hpp"
#include "suites/dense/cases.hpp"
#include "suites/dense/kernels.hpp"

namespace sparsemark::detail {
namespace {

/// Queues that do their work late and in a random order, as far as the marks allow. A CPU's own do it at once, which
/// would hide a missing wait.
class UnrulyQueues : public Queues<float> {
 public:
  UnrulyQueues(unsigned seed, double& uploaded) : random_(seed), uploaded_(uploaded) {}

  void copy(Queue queue, const DenseMatrix<float>& to, const DenseMatrix<const float>& from) override {
    if (queue == Queue::upload) uploaded_ += from.rows * from.cols;
    add(queue, [=] { real_->copy(queue, to, from); });
  }
  void multiply(const Gemm<float>& gemm) override {
    add(Queue::compute, [=] { real_->multiply(gemm); });
  }
  void set(int mark, Queue queue) override { marks_[mark] = {queue, tasks_[queue].size()}; }
  void hold_back(Queue queue, int mark) override {
    tasks_[queue].emplace_back([this, place = marks_[mark]] { run_to(place); });
  }
  void wait(int mark) override { run_to(marks_[mark]); }

 private:
  using Place = std::pair<Queue, std::size_t>;

  void add(Queue queue, const std::function<void()>& task) {
    tasks_[queue].emplace_back([=] {
      task();
      real_->set(0, queue);
      real_->wait(0);
    });
    const auto hurried = static_cast<Queue>(random_() % 3);
    if (random_() % 4 == 0) run_to({hurried, tasks_[hurried].size()});
  }
  void run_to(const Place& place) {
    while (done_[place.first] < place.second) tasks_[place.first][done_[place.first]++]();
  }

  std::unique_ptr<Queues<float>> real_ = DenseKernels<float>::make_queues();
  std::map<Queue, std::vector<std::function<void()>>> tasks_;
  std::map<Queue, std::size_t> done_;
  std::map<int, Place> marks_;
  std::mt19937 random_;
  double& uploaded_;
};

TEST(Pipeline, AnyCutIsRightInAnyOrderThatItsWaitsAllow) {
  std::mt19937 random(8);
  const auto draw = [&](std::int64_t most) { return static_cast<std::int64_t>(1 + random() % most); };
  for (int trial = 0; trial < 128; ++trial) {
    const GemmSize size{draw(40), draw(40), draw(40)};
    // The trial's bits say which dimensions are cut, and whether the matrices are pinned.
    const auto cut = [&](std::int64_t length, int bit) {
      return (trial & bit) != 0 ? ceil_divide(length, 1 + draw(4)) : length;
    };
    const Panels panels{size, {cut(size.m, 1), cut(size.n, 2), cut(size.k, 4)}};
    const bool pinned = (trial & 8) != 0;
    const auto memory = pinned ? device::Memory::pinned_host : device::Memory::host;
    const auto a = random_rows<float>(1, 0, size.m, size.k, memory);
    const auto b = random_rows<float>(2, 0, size.k, size.n, memory);
    const OwnedMatrix<float> c(size.m, size.n, memory);
    double uploaded = 0;
    Pipeline<float> pipeline({a.to_read(), b.to_read(), c}, pinned, panels,
                             std::make_unique<UnrulyQueues>(trial, uploaded));

    for (const bool overlapped : {true, false, true}) {
      // New values, so that nothing left from the last run is right.
      std::reverse(a.values, a.values + a.size());
      std::reverse(b.values, b.values + b.size());
      c.poison();
      overlapped ? pipeline.run_overlapped() : void(pipeline.run_serially());
      ASSERT_EQ(GemmReference<float>(a.to_read(), b.to_read()).check(c.to_read()).problem, "")
          << size_text(size) << " in " << panels.text();
    }
    EXPECT_EQ(uploaded, 3 * panels.uploaded_values()) << size_text(size) << " in " << panels.text();
    EXPECT_EQ(pipeline.device_bytes(), sizeof(float) * panels.held_values());
  }
}

TEST(Panels, StayUnderAnyCap) {
  std::mt19937 random(8);
  const auto draw = [&] { return static_cast<std::int64_t>(1 + random() % (1U << random() % 20)); };
  for (int trial = 0; trial < 200; ++trial) {
    const GemmSize size{draw(), draw(), draw()};
    const double cap = std::max(6.0, size.values() / draw());
    const GemmSize step = plan_panels(size, cap).step;
    EXPECT_LE((Panels{size, step}.held_values()), cap);
    EXPECT_TRUE(step.m <= size.m && step.n <= size.n && step.k <= size.k && step.flops() > 0);
  }
  EXPECT_THROW(plan_panels({9, 9, 9}, 5), UnsupportedInput);
}

TEST(Panels, KeepASmallBWholeAndCutALargeOne) {
  const GemmSize tall{1000000, 1024, 1024};
  EXPECT_EQ(plan_panels(tall, tall.values() / 4).uploaded_values(), 1001024.0 * 1024);
  EXPECT_EQ(plan_panels(tall, tall.values() / 4).b_buffers(), 1);
  const GemmSize square{8192, 8192, 8192};
  EXPECT_EQ(plan_panels(square, square.values() / 4).b_buffers(), 2);
  EXPECT_LE(plan_panels(square, square.values() / 4).link_values(), 2 * square.values());
}

TEST(Shares, FollowTheirWeights) {
  using Bounds = std::vector<std::int64_t>;
  EXPECT_EQ(share_bounds(10, {1, 1, 1}), (Bounds{0, 3, 7, 10}));
  EXPECT_EQ(share_bounds(100, {0.3, 0, 0.1}), (Bounds{0, 75, 75, 100}));
  EXPECT_EQ(share_bounds(1, {1, 1, 1}), (Bounds{0, 0, 1, 1}));
  EXPECT_EQ(share_bounds(2147483647, {1e-9, 1e15, 0}), (Bounds{0, 0, 2147483647, 2147483647}));
}

}  // namespace
}  // namespace sparsemark::detail
