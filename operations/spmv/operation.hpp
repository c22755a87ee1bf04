#pragma once
// The product of a sparse matrix and a vector.

#include <cmath>
#include "harness/device/matrix.hpp"
#include "harness/verify.hpp"
#include "operations/registry.hpp"

namespace sparsemark::detail {

template <class T>
class SpmvOperation {
 public:
  using Factory = std::unique_ptr<SpmvOperation>(const device::BasicMatrix<T>&);

  virtual ~SpmvOperation() = default;

  /// y = αAx + βy
  virtual void apply(T alpha, const T* x, T beta, T* y) = 0;
  /// The least that this layout must move in a product with β = 0.
  virtual double moved_bytes() const = 0;
  /// The memory of a second matrix, if it keeps one.
  virtual double copy_bytes() const { return 0; }
  /// What the set-up chose, if it had a choice.
  virtual std::string plan() const { return {}; }
  /// `symmetry` or `repeated values`, if its layout gains from either.
  virtual std::string gains_from() const { return {}; }
};

template <class T>
using SpmvVariant = Variant<SpmvOperation<T>>;

template <class T>
std::unique_ptr<SpmvOperation<T>> make_tuned_spmv(const device::BasicMatrix<T>& a);

/// The kernel that `tuned` would pick on a device that runs so many threads at once, and why. Needs no device.
std::pair<std::string, std::string> tuned_choice(const HostMatrix& a, std::int64_t threads);

template <class T>
struct SpmvProblem {
  static constexpr double alpha = -0.75;
  static constexpr double beta = 1.25;

  explicit SpmvProblem(HostMatrix matrix) : host(std::move(matrix)) {}

  Prepared prepare(const SpmvVariant<T>& variant) const { return prepare_product(variant.make(a)); }

  Prepared prepare_product(const std::shared_ptr<SpmvOperation<T>>& product) const {
    const auto run = [this, product] { product->apply(1, x.data(), 0, y.data()); };
    // The general form goes first, so that the timed call is checked on a plan that has been used before.
    const auto verify = [this, product, run] {
      y.upload(old_y);
      product->apply(alpha, x.data(), beta, y.data());
      const Verdict general = compare(y.download(), scaled);
      y.fill(NAN);
      run();
      return worse(compare(y.download(), plain), general);
    };
    const Work work{2.0 * a.entries, a.product_bytes(), product->moved_bytes(), product->moved_bytes()};
    Prepared prepared{work, run, verify, product->plan()};
    prepared.gains_from = product->gains_from();
    if (product->copy_bytes() > 0)
      prepared.counters = [product] { return Counters{{"copy_bytes", product->copy_bytes()}}; };
    return prepared;
  }

  HostMatrix host;
  HostArray<double> host_x = rounded<T>(random_vector(host.cols, 1));
  HostArray<double> old_y = rounded<T>(random_vector(host.rows, 2));
  Expected plain = expected_product(host, 1, host_x, 0, old_y, precision_of<T>);
  Expected scaled = expected_product(host, alpha, host_x, beta, old_y, precision_of<T>);
  device::BasicMatrix<T> a{host};
  device::BasicVector<T> x{host_x};
  device::BasicVector<T> y{host.rows};
};

}  // namespace sparsemark::detail
