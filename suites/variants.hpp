#pragma once

#include <vector>

#include "harness/variants.hpp"

namespace sparsemark::detail {

// Ours, then the peers'. A program may add to these before it runs a command. T is double or float.
template <class T = double>
std::vector<BasicSpmvVariant<T>>& spmv_variants();
template <class T = double>
std::vector<BasicVectorVariant<T>>& vector_variants();
template <class T = double>
std::vector<BasicCgVariant<T>>& cg_variants();

template <class T = double>
std::vector<BasicSpmvVariant<T>> own_spmv_variants();
template <class T = double>
BasicVectorVariant<T> own_vector_variant();
template <class T = double>
std::vector<BasicCgVariant<T>> own_cg_variants();

/// Our vector kernels on the host's threads, in a GPU build too.
std::unique_ptr<VectorOperators> host_vector_operators(std::int64_t length);

/// The kernel that `tuned` would pick on a device that runs so many threads at once, and why. Needs no device.
std::pair<std::string, std::string> tuned_choice(const HostMatrix& a, std::int64_t threads);

template <class T>
std::unique_ptr<BasicSpmvOperator<T>> make_tuned_spmv(const device::BasicMatrix<T>& a);
std::unique_ptr<CgSolver> make_tuned_cg(const device::Matrix& a, Preconditioner preconditioner);
std::unique_ptr<SystemSolver> make_system_solver(const device::Matrix& a, Preconditioner preconditioner);

/// Jacobi for the libraries, most of which have no fast call for it: the diagonal, and z = x ∘ y.
/// The diagonal is empty without a preconditioner.
template <class T>
device::BasicVector<T> inverse_diagonal(const device::BasicMatrix<T>& a,
                                        Preconditioner preconditioner = Preconditioner::jacobi);
template <class T>
void multiply_elements(std::int64_t length, const T* x, const T* y, T* z);

/// Textbook CG from a library's product and vector calls.
template <class T>
BasicCgVariant<T> library_cg_variant(const BasicSpmvVariant<T>& product, const BasicVectorVariant<T>& vectors);

}  // namespace sparsemark::detail
