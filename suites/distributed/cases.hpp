#pragma once

#include <optional>

#include "operations/distributed/matrix.hpp"
#include "operations/distributed/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {

/// A matrix on the first so many ranks, with vectors and references for its cases. Only those ranks have one.
class DistributedInput {
 public:
  DistributedInput(std::unique_ptr<Communicator> ranks, const std::string& spec, const Settings& settings);

  MatrixFacts facts() const { return matrix_.facts(); }
  Prepared prepare(const Variant<DistributedProduct>& variant) const;
  Prepared prepare(const Variant<DistributedCg>& variant) const;

 private:
  /// The job's work from this rank's. A part of the job is held against no roof: the roofs are those of all ranks.
  Work of_all(const Work& own) const;
  /// Adds the counters that all cases have, `answer`, and for ours where the time goes.
  void describe(Prepared& prepared, bool peer, const std::function<double()>& answer) const;

  std::unique_ptr<Communicator> ranks_;
  std::optional<double> memory_before_;
  DistributedMatrix matrix_;
  HostArray<double> host_x_;
  Expected expected_;
  std::optional<KnownSystem> system_;
  std::optional<CgReference> reference_;
  device::Vector x_;
  device::Vector y_;
  device::Vector b_;
};

/// The time of one exchange round a ring of all ranks, and for one element also of a sum across them.
Group message_group(std::int64_t elements);

/// The halo that the largest part has now, as counters, and the halos that parts would have on up to 1,024 ranks.
Counters halo_counters(const DistributedMatrix& matrix);
Series projected_halos(const DistributedMatrix& matrix);

void conclude_distributed(const Review& review);

}  // namespace sparsemark::detail
