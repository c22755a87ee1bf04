#pragma once

#include "operations/spmv/operation.hpp"

namespace sparsemark::detail {

template <class T>
std::vector<SpmvVariant<T>> mkl_products();

/// With the transpose, and with several vectors.
void offer_other_mkl_products(Registry& registry);

}  // namespace sparsemark::detail
