#pragma once
// The product and CG with the rows split among ranks. All ranks of the Communicator make every call, each with its own
// rows of the matrix and of the vectors. Bytes and plans are the calling rank's.

#include "matrices/part.hpp"
#include "operations/cg/operation.hpp"

namespace sparsemark::detail {

class DistributedProduct {
 public:
  using Factory = std::unique_ptr<DistributedProduct>(const MatrixPart&, Communicator&);

  virtual ~DistributedProduct() = default;

  /// y = Ax
  virtual void multiply(const double* x, double* y) = 0;
  virtual double moved_bytes() const = 0;
  virtual std::string plan() const = 0;
  virtual std::string gains_from() const { return {}; }
};

/// Without a preconditioner. It is only ever started at x = 0, and iterated once after each start.
struct DistributedCg {
  using Factory = std::unique_ptr<CgOperation<double>>(const MatrixPart&, Communicator&);
};

/// A rank's rows on the device.
struct RankRows {
  device::Matrix block;
  std::shared_ptr<Border<double>> border;  ///< null on one rank
};

RankRows upload_rows(const MatrixPart& part, Communicator& ranks);

}  // namespace sparsemark::detail
