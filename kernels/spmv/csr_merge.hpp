#pragma once

#include <string>

#include "kernels/spmv/carries.hpp"

namespace sparsemark::detail {

/// One tile of the merge path, which lists each row's entries and then its end. A tile holds a fixed number of those
/// items, whatever the rows look like. It writes the rows that end in it and carries out the sum of the one that does
/// not.
template <class Matrix>
struct MergeTile {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  static constexpr int items = Shape<Space>::merge_tile;
  static constexpr int threads = Shape<Space>::team_size;
  /// Terms are also summed in groups, so that no thread adds up a long row alone.
  static constexpr int group = 32;
  static constexpr int scratch_bytes = (items + items / group) * sizeof(Scalar);

  CsrArrays<Matrix> a;
  std::int64_t rows;
  const std::int64_t* first_row;
  Scalar* carries;
  Product<Scalar> product;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const std::int64_t tile = team.league_rank();
    const std::int64_t row_begin = first_row[tile];
    const std::int64_t row_end = first_row[tile + 1];
    const std::int64_t first = tile * items - row_begin;
    const int count = static_cast<int>(lesser((tile + 1) * items - row_end, a.begin(rows)) - first);
    auto* const terms = static_cast<Scalar*>(team.team_scratch(0).get_shmem(int{scratch_bytes}));
    Scalar* const groups = terms + items;

    // The rows' ends are needed only after two barriers.
    if (row_begin + team.team_rank() <= row_end && team.team_rank() % 8 == 0)
      prefetch_to_l2(a.offsets + row_begin + team.team_rank());
    multiply(team, first, count, terms);
    team.team_barrier();
    for (int g = team.team_rank(); g < count / group; g += threads) {
      // Each thread starts at another term, and so in another bank of a GPU's scratch memory.
      const int turn = threads > 1 ? g : 0;
      Scalar sum = 0;
      for (int i = 0; i < group; ++i) sum += terms[g * group + (i + turn) % group];
      groups[g] = sum;
    }
    team.team_barrier();

    for (std::int64_t row = row_begin + team.team_rank(); row <= row_end; row += threads) {
      int j = row == row_begin ? 0 : static_cast<int>(a.begin(row) - first);
      const int end = row == row_end ? count : static_cast<int>(a.end(row) - first);
      Scalar sum = 0;
      if (end - j >= 2 * group) {
        for (; j % group != 0; ++j) sum += terms[j];
        for (; j + group <= end; j += group) sum += groups[j / group];
      }
      for (; j < end; ++j) sum += terms[j];
      if (row < row_end) {
        product.write(row, sum);
      } else {
        carries[tile] = sum;
      }
    }
  }

  /// A GPU thread's trip count is fixed, so that all its loads are in flight together.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Team<Space>& team, std::int64_t first, int count,
                                            Scalar* terms) const {
    constexpr int batch = 8;
    const auto* const columns = a.columns + first;
    const Scalar* const values = a.values + first;
    SPARSEMARK_ROLLED
    for (int j = team.team_rank(); j < count; j += batch * threads) {
      typename Matrix::Column column[batch];
      Scalar value[batch];
      SPARSEMARK_UNROLL
      for (int u = 0; u < batch; ++u) column[u] = read_once(columns + lesser(j + u * threads, count - 1));
      SPARSEMARK_UNROLL
      for (int u = 0; u < batch; ++u) value[u] = read_once(values + lesser(j + u * threads, count - 1));
      SPARSEMARK_UNROLL
      for (int u = 0; u < batch; ++u) value[u] *= product.x[column[u]];
      SPARSEMARK_UNROLL
      for (int u = 0; u < batch; ++u) terms[j + u * threads] = value[u];
    }
    static_assert(items % (batch * threads) == 0);
  }
};

template <class Matrix>
static Array<typename Matrix::Space, std::int64_t> merge_tile_rows(const typename Matrix::Space& space,
                                                                   const Matrix& matrix, std::int64_t tiles) {
  using Space = typename Matrix::Space;
  auto first_row = allocate<Space, std::int64_t>("merge_rows", tiles + 1);
  const CsrArrays<Matrix> a(matrix);
  const std::int64_t rows = matrix.rows;
  Kokkos::parallel_for(
      "sparsemark::csr_merge::search", Range<Space>(space, 0, tiles + 1), KOKKOS_LAMBDA(std::int64_t tile) {
        const std::int64_t item = tile * Shape<Space>::merge_tile;
        first_row(tile) = first_where(0, rows, [&](std::int64_t row) { return a.end(row) + row >= item; });
      });
  return first_row;
}

/// Balanced on rows plus entries (Merrill and Garland's merge path), so its time hardly depends on the row lengths.
template <class Matrix>
class CsrMerge : public SpmvBase<CsrMerge<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using Kernel = MergeTile<Matrix>;

  CsrMerge(const Space& space, const Matrix& a)
      : SpmvBase<CsrMerge, Matrix>(a),
        tiles_(divide_up(a.rows + a.entries(), Kernel::items)),
        first_row_(merge_tile_rows(space, a, tiles_)),
        carries_(plan_carries<Scalar>(space, tiles_, first_row_)) {}

  std::string description() const { return "csr-merge"; }

  void run(const Space& space, const Product<Scalar>& product) const {
    if (tiles_ == 0) return;

    launch_teams("sparsemark::csr_merge",
                 Teams<Space>(space, static_cast<int>(tiles_), Kernel::threads)
                     .set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes)),
                 Kernel{CsrArrays<Matrix>(this->matrix()), this->matrix().rows, first_row_.data(), carries_.sums.data(),
                        product});
    carries_.join(space, product);
  }

 private:
  std::int64_t tiles_;
  Array<Space, std::int64_t> first_row_;
  Carries<Space, Scalar> carries_;
};

}  // namespace sparsemark::detail
