#pragma once

#include <map>

#include "suites/coschedule/logic/catalogue.hpp"

namespace sparsemark::detail::coschedule {

/// The device's resources, one whole of each, and the jobs that hold shares of them.
class ResourceBudget {
 public:
  /// Occupancy is scaled by `gamma`, since threads that stall leave their multiprocessor to others.
  explicit ResourceBudget(double gamma) : gamma_(gamma) {}

  bool fits(const Use& use) const {
    const Use held = total();
    const Use share = share_of(use);
    return held.compute + share.compute <= 1 && held.memory + share.memory <= 1 &&
           held.occupancy + share.occupancy <= 1;
  }

  void take(int job, const Use& use) { shares_[job] = share_of(use); }
  void give_back(int job) { shares_.erase(job); }

  /// Over the jobs that hold a share; 0 if none does.
  Use mean() const {
    const Use held = total();
    const double jobs = std::max<std::size_t>(1, shares_.size());
    return {held.compute / jobs, held.memory / jobs, held.occupancy / jobs};
  }

 private:
  /// A job that lives in a cache can pass the memory roof, and must still fit an empty budget.
  Use share_of(const Use& use) const {
    return {std::min(use.compute, 1.0), std::min(use.memory, 1.0), std::min(gamma_ * use.occupancy, 1.0)};
  }

  /// Summed afresh, so that rounding leaves nothing behind.
  Use total() const {
    Use sum;
    for (const auto& [job, share] : shares_) {
      sum = {sum.compute + share.compute, sum.memory + share.memory, sum.occupancy + share.occupancy};
    }
    return sum;
  }

  double gamma_;
  std::map<int, Use> shares_;
};

}  // namespace sparsemark::detail::coschedule
