#pragma once
// Conjugate gradients, iteration by iteration.

#include "kernels/distributed/communicator.hpp"
#include "kernels/krylov/stopping.hpp"
#include "operations/spmv/operation.hpp"
#include "operations/vector/operation.hpp"

namespace sparsemark::detail {

/// An iteration as kernels/krylov/stopping.hpp describes it.
template <class T>
class CgOperation {
 public:
  using Factory = std::unique_ptr<CgOperation>(const device::BasicMatrix<T>&, Preconditioner);

  virtual ~CgOperation() = default;

  virtual CgResult start(const T* b, T* x, double tolerance) = 0;
  virtual CgResult iterate(std::int64_t count) = 0;
  /// The least that one iteration must move.
  virtual double moved_bytes() const = 0;
  /// The part of that which the product moves.
  virtual double product_bytes() const = 0;
  virtual std::string plan() const = 0;
  /// As of its product.
  virtual std::string gains_from() const { return {}; }

  /// The work of a preconditioner that is not among the standard ones.
  virtual Work added_work() const { return {}; }
};

template <class T>
using CgVariant = Variant<CgOperation<T>>;

/// What the textbook iteration does for each row beside its product, under a preconditioner that every variant takes.
struct StandardPreconditioner {
  Preconditioner kind;
  const char* name;
  int moved_values;
  int flops;
  int vectors;  ///< beside the product's two
};
/// In the order of the enum. Without one there are two dots and three updates; Jacobi adds a scaling and a dot.
inline constexpr StandardPreconditioner standard_preconditioners[] = {{Preconditioner::none, "none", 12, 10, 2},
                                                                      {Preconditioner::jacobi, "jacobi", 17, 13, 3}};

constexpr const StandardPreconditioner& standard(Preconditioner kind) {
  return standard_preconditioners[static_cast<int>(kind)];
}

/// On several ranks, `a` is the rank's own block.
template <class T>
std::unique_ptr<CgOperation<T>> make_tuned_cg(const device::BasicMatrix<T>& a, const std::string& preconditioner,
                                              std::shared_ptr<Border<T>> border = nullptr);

/// M⁻¹ for a solver that is made of a library's calls. Empty for no preconditioner.
template <class T>
device::BasicVector<T> inverse_diagonal(const device::BasicMatrix<T>& a, Preconditioner preconditioner);

/// Adds a library's product, and the textbook CG that it makes with these vector calls.
template <class T>
void add_with_cg(Registry& registry, const SpmvVariant<T>& product, const VectorVariant<T>& vectors);

template <class T>
CgVariant<T> textbook_cg(const SpmvVariant<T>& product, const VectorVariant<T>& vectors);

}  // namespace sparsemark::detail
