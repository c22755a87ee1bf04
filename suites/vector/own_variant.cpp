#include "harness/device/space.hpp"
#include "kernels/vector/calls.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

class OwnVectors : public VectorOperators {
 public:
  explicit OwnVectors(std::int64_t length) : calls_(device::Space(), length) {}

  double dot(const double* x, const double* y) override { return calls_.dot(x, y); }
  void axpy(double alpha, const double* x, double* y) override { calls_.axpy(alpha, x, y); }
  void xpby(const double* x, double beta, double* y) override { calls_.xpby(x, beta, y); }
  void copy(const double* x, double* y) override { calls_.copy(x, y); }

 private:
  VectorCalls<device::Space, double> calls_;
};

}  // namespace

VectorVariant own_vector_variant() { return {"tuned", "sparsemark's vector kernels", factory<OwnVectors>}; }

}  // namespace sparsemark::detail
