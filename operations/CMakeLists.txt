# An operation is a folder with an own.cpp, which includes Kokkos and has NAME_operation().
set(operations
  spmv
  transpose
  spmm
  vector
  cg
  solve
  dense
  distributed
)

# Beyond none and jacobi. Each is kernels/preconditioners/NAME.hpp, with a struct of that name, capitalised.
set(preconditioners
  chebyshev
  ilu
  amg
)

# The probes have no variants.
list(JOIN operations "/*.cpp;" patterns)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns}/*.cpp probes/*.cpp)
list(TRANSFORM operations APPEND /own.cpp OUTPUT_VARIABLE own)
list(REMOVE_ITEM sources ${own})
add_library(sparsemark_operations STATIC ${sources})
target_link_libraries(sparsemark_operations PUBLIC sparsemark_harness PRIVATE OpenMP::OpenMP_CXX)
sparsemark_kokkos_objects(sparsemark_operations ${own})
sparsemark_write_list(sparsemark_operations operations/registry.hpp Provider operation ${operations})

foreach(name IN LISTS preconditioners)
  string(SUBSTRING ${name} 0 1 initial)
  string(SUBSTRING ${name} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND includes "#include \"kernels/preconditioners/${name}.hpp\"\n")
  string(APPEND entries "{\"${name}\", ${initial}${rest}()}, ")
endforeach()
file(CONFIGURE OUTPUT listed/preconditioners.hpp @ONLY CONTENT [[
#include "harness/results/fields.hpp"
#include "kernels/preconditioners/preconditioner.hpp"
@includes@
namespace sparsemark::detail {
template <class Matrix>
Named<MakePreconditioner<Matrix>> listed_preconditioners() { return {@entries@}; }
}
]])
target_include_directories(sparsemark_operations_kokkos PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/listed")
