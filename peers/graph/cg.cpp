#include <array>
#include <cmath>

#include "harness/profile.hpp"
#include "operations/cg/operation.hpp"
#include "peers/graph/capture.hpp"
#include "peers/graph/state.hpp"

namespace sparsemark::detail {
namespace {

/// Enough work for the host to launch the next graph meanwhile, and little to waste after convergence.
constexpr int iterations_per_graph = 4;

template <class T>
class GraphCg : public CgOperation<T> {
 public:
  GraphCg(const SpmvVariant<T>& product, const device::BasicMatrix<T>& a, Preconditioner preconditioner)
      : n_(static_cast<int>(a.rows)),
        product_(product.make(a)),
        preconditioner_(preconditioner),
        inverse_diagonal_(inverse_diagonal(a, preconditioner)) {
    // An iteration on zeros makes the libraries load their kernels, which they should not do inside a capture.
    const device::BasicVector<T> zeros(n_);
    queue_start(zeros.data(), zeros.data(), 0);
    queue_iteration(harness_stream(), zeros.data());
    device::fence();
  }

  CgResult start(const T* b, T* x, double tolerance) override {
    if (x != x_) record_graphs(x);
    queue_start(b, x, tolerance);
    const CgResult result = report();
    if (seen_->bb == 0) copy(b, x);
    return result;
  }

  /// The host looks at the outcome of one graph while the next runs, so the device never waits for it.
  CgResult iterate(std::int64_t count) override {
    const volatile int& finished = *finished_;
    for (std::size_t turn = 0; count > 0 && finished == 0; ++turn) {
      const int batch = count >= iterations_per_graph ? iterations_per_graph : 1;
      if (profiling()) {
        for (int i = 0; i < batch; ++i) queue_iteration(harness_stream(), x_);
      } else {
        (batch == 1 ? single_ : several_)->launch();
      }
      count -= batch;
      markers_[turn % 2].set();
      if (turn > 0 && count > 0) markers_[(turn - 1) % 2].wait();
    }
    return report();
  }

  /// p = z + βp takes scal and axpy, which move two values more than one pass would.
  double moved_bytes() const override {
    return product_bytes() + static_cast<double>(sizeof(T)) * (standard(preconditioner_).moved_values + 2) * n_;
  }
  double product_bytes() const override { return product_->moved_bytes(); }
  std::string plan() const override { return fmt::format("{} iterations a graph", iterations_per_graph); }

 private:
  /// A graph holds the address of x.
  void record_graphs(T* x) {
    x_ = nullptr;
    single_.emplace([&](cudaStream_t stream) { queue_iteration(stream, x); });
    several_.emplace([&](cudaStream_t stream) {
      for (int i = 0; i < iterations_per_graph; ++i) queue_iteration(stream, x);
    });
    x_ = x;
  }

  void queue_start(const T* b, const T* x, double tolerance) {
    dot(b, b, &state_->bb);
    copy(b, r_.data());
    in_part("product", [&] { product_->apply(-1, x, 1, r_.data()); });
    copy(precondition(harness_stream()), p_.data());
    in_part("scalars", [&] { check(kernels_.begin(harness_stream(), tolerance)); });
  }

  void queue_iteration(cudaStream_t stream, T* x) {
    in_part("product", [&] { product_->apply(1, p_.data(), 0, ap_.data()); });
    dot(p_.data(), ap_.data(), &state_->pap);
    in_part("scalars", [&] { check(kernels_.find_alpha(stream)); });
    in_part("axpy", [&] {
      check(for_type<T>(cublasSaxpy, cublasDaxpy)(blas_, n_, &state_->alpha, p_.data(), 1, x, 1));
      check(for_type<T>(cublasSaxpy, cublasDaxpy)(blas_, n_, &state_->minus_alpha, ap_.data(), 1, r_.data(), 1));
    });
    const T* z = precondition(stream);
    in_part("scalars", [&] { check(kernels_.find_beta(stream)); });
    in_part("xpby", [&] {
      check(for_type<T>(cublasSscal, cublasDscal)(blas_, n_, &state_->beta, p_.data(), 1));
      check(for_type<T>(cublasSaxpy, cublasDaxpy)(blas_, n_, &state_->one, z, 1, p_.data(), 1));
    });
  }

  /// Takes the dots of r, and returns z = M⁻¹r. Ap is no longer needed, so z takes its place.
  const T* precondition(cudaStream_t stream) {
    dot(r_.data(), r_.data(), &state_->rr);
    if (!kernels_.jacobi) return r_.data();
    in_part("jacobi", [&] { check(kernels_.scale(stream, n_, inverse_diagonal_.data(), r_.data(), ap_.data())); });
    dot(r_.data(), ap_.data(), &state_->rz);
    return ap_.data();
  }

  void dot(const T* x, const T* y, T* result) const {
    in_part("dot", [&] { check(for_type<T>(cublasSdot, cublasDdot)(blas_, n_, x, 1, y, 1, result)); });
  }

  void copy(const T* x, T* y) const {
    in_part("copy", [&] { check(for_type<T>(cublasScopy, cublasDcopy)(blas_, n_, x, 1, y, 1)); });
  }

  /// Waits for all that is queued.
  CgResult report() const {
    check(cudaMemcpyAsync(seen_.get(), state_.get(), sizeof *seen_, cudaMemcpyDeviceToHost, harness_stream()));
    check(cudaStreamSynchronize(harness_stream()));
    return seen_->cg.report();
  }

  int n_;
  cublasHandle_t blas_ = cublas_with_device_scalars();
  std::unique_ptr<SpmvOperation<T>> product_;
  Preconditioner preconditioner_;
  device::BasicVector<T> inverse_diagonal_;
  device::BasicVector<T> r_{n_};
  device::BasicVector<T> p_{n_};
  device::BasicVector<T> ap_{n_};
  T* x_ = nullptr;
  std::shared_ptr<GraphState<T>> state_ = device::allocate_array<GraphState<T>>(1);
  std::shared_ptr<GraphState<T>> seen_ = device::allocate_array<GraphState<T>>(1, device::Memory::pinned_host);
  std::shared_ptr<int> finished_ = device::allocate_array<int>(1, device::Memory::pinned_host);
  GraphKernels<T> kernels_{state_.get(), finished_.get(), inverse_diagonal_.size() > 0};
  std::optional<Graph> single_;
  std::optional<Graph> several_;
  std::array<Marker, 2> markers_;
};

}  // namespace

template <class T>
CgVariant<T> graph_cg_variant(const std::string& name, const SpmvVariant<T>& product) {
  return {name, product.name + " and cuBLAS in a CUDA graph; the scalars stay on the device",
          [=](const device::BasicMatrix<T>& a, Preconditioner preconditioner) {
            return std::make_unique<GraphCg<T>>(product, a, preconditioner);
          }};
}

template CgVariant<double> graph_cg_variant<double>(const std::string&, const SpmvVariant<double>&);
template CgVariant<float> graph_cg_variant<float>(const std::string&, const SpmvVariant<float>&);

}  // namespace sparsemark::detail
