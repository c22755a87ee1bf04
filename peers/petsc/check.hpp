#pragma once

#include <petscsys.h>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace sparsemark::detail {

static_assert(std::is_same_v<PetscScalar, double>, "the peer needs a PETSc of real doubles");

inline void check(PetscErrorCode code) {
  if (code == 0) return;
  const char* text = nullptr;
  PetscErrorMessage(code, &text, nullptr);
  if (code == PETSC_ERR_MEM) throw std::bad_alloc();
  throw std::runtime_error(std::string("PETSc: ") + (text != nullptr ? text : "error " + std::to_string(code)));
}

}  // namespace sparsemark::detail
