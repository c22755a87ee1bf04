#include "peers/mkl/sparse.hpp"

#include <fmt/format.h>
#include <mkl.h>
#include <algorithm>

#include "matrices/errors.hpp"
#include "operations/spmm/operation.hpp"
#include "operations/transpose/operation.hpp"
#include "peers/blocks.hpp"

namespace sparsemark::detail {
namespace {

using Handle = std::shared_ptr<sparse_matrix>;

constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};
constexpr matrix_descr symmetric{SPARSE_MATRIX_TYPE_SYMMETRIC, SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT};
constexpr int expected_calls = 1000000;
constexpr const char* hidden_layout = "inspector-executor; its layout is hidden and counted as CSR";

void check(sparse_status_t status) {
  if (status == SPARSE_STATUS_ALLOC_FAILED) throw std::bad_alloc();
  if (status != SPARSE_STATUS_SUCCESS) throw std::runtime_error(fmt::format("MKL failed with status {}", int{status}));
}

template <class T>
Handle csr_handle(const device::BasicMatrix<T>& a) {
  if (a.entries == 0) throw UnsupportedInput("MKL takes no matrix without entries");
  sparse_matrix_t handle = nullptr;
  check(for_type<T>(mkl_sparse_s_create_csr, mkl_sparse_d_create_csr)(&handle, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols,
                                                                      a.narrow_offsets(), a.narrow_offsets() + 1,
                                                                      a.columns.get(), a.values.get()));
  return {handle, mkl_sparse_destroy};
}

void optimise(const Handle& handle) {
  check(mkl_sparse_set_memory_hint(handle.get(), SPARSE_MEMORY_AGGRESSIVE));
  check(mkl_sparse_optimize(handle.get()));
}

template <class T>
class MklSpmv : public SpmvOperation<T> {
 public:
  MklSpmv(Handle handle, double bytes, std::string plan, matrix_descr kind = general,
          sparse_operation_t operation = SPARSE_OPERATION_NON_TRANSPOSE)
      : handle_(std::move(handle)), bytes_(bytes), plan_(std::move(plan)), kind_(kind), operation_(operation) {
    check(mkl_sparse_set_mv_hint(handle_.get(), operation_, kind_, expected_calls));
    optimise(handle_);
  }

  void apply(T alpha, const T* x, T beta, T* y) override {
    check(for_type<T>(mkl_sparse_s_mv, mkl_sparse_d_mv)(operation_, alpha, handle_.get(), kind_, x, beta, y));
  }
  double moved_bytes() const override { return bytes_; }
  std::string plan() const override { return plan_; }
  std::string gains_from() const override { return kind_.type == symmetric.type ? "symmetry" : ""; }

 private:
  Handle handle_;
  double bytes_;
  std::string plan_;
  matrix_descr kind_;
  sparse_operation_t operation_;
};

template <class T>
std::unique_ptr<SpmvOperation<T>> make_general(const device::BasicMatrix<T>& a) {
  return std::make_unique<MklSpmv<T>>(csr_handle(a), a.product_bytes(), hidden_layout);
}

template <class T>
std::unique_ptr<SpmvOperation<T>> make_symmetric(const device::BasicMatrix<T>& a) {
  const std::int32_t* const offsets = a.narrow_offsets();
  const std::int32_t* const columns = a.columns.get();
  std::int64_t below = 0;
  bool mirrored = a.rows == a.cols;
#pragma omp parallel for reduction(+ : below) reduction(&& : mirrored)
  for (std::int64_t row = 0; row < (a.rows == a.cols ? a.rows : 0); ++row) {
    for (auto j = offsets[row]; mirrored && j < offsets[row + 1]; ++j) {
      const auto* const end = columns + offsets[columns[j] + 1];
      const auto* const mirror = std::lower_bound(columns + offsets[columns[j]], end, row);
      mirrored = mirror != end && *mirror == row && a.values.get()[mirror - columns] == a.values.get()[j];
      below += columns[j] < row ? 1 : 0;
    }
  }
  if (!mirrored) throw UnsupportedInput("the matrix is not symmetric");
  return std::make_unique<MklSpmv<T>>(csr_handle(a), a.product_bytes() - (4.0 + sizeof(T)) * below,
                                      "inspector-executor; its layout is hidden and counted as one triangle in CSR",
                                      symmetric);
}

template <class T>
std::unique_ptr<SpmvOperation<T>> make_blocks(const device::BasicMatrix<T>& a) {
  const auto [best, bytes] = best_blocks(a, a.narrow_offsets(), a.columns.get());
  sparse_matrix_t blocks = nullptr;
  check(mkl_sparse_convert_bsr(csr_handle(a).get(), best, SPARSE_LAYOUT_ROW_MAJOR, SPARSE_OPERATION_NON_TRANSPOSE,
                               &blocks));
  return std::make_unique<MklSpmv<T>>(Handle(blocks, mkl_sparse_destroy), bytes,
                                      fmt::format("blocks of {0} by {0}", best));
}

class MklSpmm : public SpmmOperation {
 public:
  MklSpmm(const device::Matrix& a, int vectors, bool by_rows)
      : SpmmOperation(a, vectors, by_rows), handle_(csr_handle(a)) {
    if (mkl_sparse_set_mm_hint(handle_.get(), SPARSE_OPERATION_NON_TRANSPOSE, general, layout(), vectors,
                               expected_calls) == SPARSE_STATUS_SUCCESS)
      optimise(handle_);
  }

  void apply(double alpha, const double* x, double beta, double* y) override {
    const sparse_status_t status =
        mkl_sparse_d_mm(SPARSE_OPERATION_NON_TRANSPOSE, alpha, handle_.get(), general, layout(), x, vectors,
                        by_rows ? vectors : a.cols, beta, y, by_rows ? vectors : a.rows);
    if (status == SPARSE_STATUS_NOT_SUPPORTED) throw UnsupportedInput("this MKL does not take that layout");
    check(status);
  }
  std::string plan() const override { return hidden_layout; }

 private:
  sparse_layout_t layout() const { return by_rows ? SPARSE_LAYOUT_ROW_MAJOR : SPARSE_LAYOUT_COLUMN_MAJOR; }

  Handle handle_;
};

}  // namespace

template <class T>
std::vector<SpmvVariant<T>> mkl_products() {
  return {{"mkl", "MKL's inspector-executor product", make_general<T>},
          {"mkl-symmetric", "the same, told that the matrix is symmetric", make_symmetric<T>},
          {"mkl-bsr", "the same on dense blocks", make_blocks<T>}};
}

void offer_other_mkl_products(Registry& registry) {
  registry.add<TransposeOperation>({"mkl", "MKL's inspector-executor, told to transpose", [](const device::Matrix& a) {
                                      return std::make_unique<MklSpmv<double>>(csr_handle(a), a.product_bytes(),
                                                                               hidden_layout, general,
                                                                               SPARSE_OPERATION_TRANSPOSE);
                                    }});
  add_in_both_layouts<MklSpmm>(registry, "mkl", "MKL's inspector-executor");
}

template std::vector<SpmvVariant<double>> mkl_products();
template std::vector<SpmvVariant<float>> mkl_products();

}  // namespace sparsemark::detail
