#include "harness/device/space.hpp"
#include "suites/variants.hpp"
#include "suites/vector/own_vectors.hpp"

namespace sparsemark::detail {

VectorVariant own_vector_variant() {
  return {"tuned", "sparsemark's vector kernels", factory<OwnVectors<device::Space>>};
}

}  // namespace sparsemark::detail
