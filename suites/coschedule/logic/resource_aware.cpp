// The published scheduler: it balances the use of compute and of memory, within a budget.

#include <cmath>

#include "suites/coschedule/logic/budget.hpp"
#include "suites/coschedule/logic/policy.hpp"

namespace sparsemark::detail::coschedule {
namespace {

class ResourceAware : public Policy {
 public:
  ResourceAware(const Catalogue& catalogue, const PolicyOptions& options)
      : catalogue_(catalogue), alpha_(options.alpha), budget_(options.gamma) {}

  std::optional<Entry> next(const Entries& waiting, const Entries& /*running*/) override {
    for (const Bound bound : wanted()) {
      for (Entry entry : waiting) {
        const JobProfile& job = catalogue_.jobs[entry.form.kind];
        const std::optional<int> launch = job.bound() == bound ? fastest_that_fits(job) : std::nullopt;
        if (!launch) continue;
        entry.form.launch = *launch;
        budget_.take(entry.job, job.launches[*launch].use);
        return entry;
      }
    }
    return std::nullopt;
  }

  void ended(int job) override { budget_.give_back(job); }

 private:
  /// In order of preference. Equal use counts as balanced even if α is 0, or an idle device would start nothing.
  std::vector<Bound> wanted() const {
    const Use mean = budget_.mean();
    const double gap = std::abs(mean.compute - mean.memory);
    if (gap < alpha_ || gap == 0) return {Bound::latency, Bound::compute, Bound::memory};
    return {mean.compute < mean.memory ? Bound::compute : Bound::memory};
  }

  std::optional<int> fastest_that_fits(const JobProfile& job) const {
    std::optional<int> best;
    for (int launch = 0; launch < launch_sizes; ++launch) {
      const Alone& alone = job.launches[launch];
      if (budget_.fits(alone.use) && (!best || alone.seconds < job.launches[*best].seconds)) best = launch;
    }
    return best;
  }

  const Catalogue& catalogue_;
  double alpha_;
  ResourceBudget budget_;
};

}  // namespace

std::unique_ptr<Policy> resource_aware_policy(const Catalogue& catalogue, const PolicyOptions& options) {
  return std::make_unique<ResourceAware>(catalogue, options);
}

}  // namespace sparsemark::detail::coschedule
