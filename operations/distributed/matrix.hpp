#pragma once
// A matrix whose rows are split among ranks by entries, and the host's arithmetic on it. All ranks make every call.

#include "harness/case.hpp"
#include "kernels/distributed/communicator.hpp"
#include "matrices/part.hpp"
#include "matrices/recipe.hpp"
#include "matrices/reorder.hpp"
#include "operations/cg/verify.hpp"

namespace sparsemark::detail {

/// Throws UnsupportedInput.
void require_square(std::int64_t rows, std::int64_t cols);

class DistributedMatrix {
 public:
  /// Each rank generates its own rows. A file, or a matrix to be reordered, is loaded by the first rank and dealt out.
  /// Throws on all ranks if it throws on one; UnsupportedInput if several ranks would share a matrix that is not
  /// square.
  DistributedMatrix(Communicator& all, const std::string& spec, bool rcm);

  Communicator& ranks;
  MatrixPart part;
  std::int64_t entries = 0;  ///< of the whole matrix
  /// Empty unless the entries show that CG cannot take the matrix.
  std::string objection_to_cg;
  Order order;  ///< on the first rank, if the matrix was reordered
  double reorder_seconds = 0;

  std::int64_t rows() const { return part.starts.back(); }
  MatrixFacts facts() const;

  /// This rank's rows of the first rank's vector.
  HostArray<double> scatter(const HostArray<double>& whole) const;

  /// A vector as long as a row of the matrix, from each rank's own elements. It holds them only from the least to the
  /// greatest column that this rank reads; the other pages are never touched, and take no memory. It shares no code
  /// with the halo, which it is there to check.
  HostArray<double> within_reach(const HostArray<double>& own) const;

  /// For the checks of CG.
  Distribution distribution() const;

 private:
  void generate();
  void deal_out(bool rcm);
  std::vector<std::int64_t> equal_entries(std::int64_t first, std::int64_t rows) const;

  std::string spec_;
  std::vector<RowRange> reaches_;
};

}  // namespace sparsemark::detail
