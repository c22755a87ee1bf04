# A suite is a folder with a suite.cpp, which has NAME_suite(), and with a CMakeLists.txt if it has other sources.
# They run in this order.
set(suites
  ceilings
  spmv
  spmm
  vector
  cg
  solve
  dense
  schedule
  residency
  mesh
  distributed
  coschedule
)

add_library(sparsemark_suites STATIC inputs.cpp suite.cpp)
target_link_libraries(sparsemark_suites PUBLIC sparsemark_peers PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
sparsemark_write_list(sparsemark_suites suites/suite.hpp Suite suite ${suites})

# For a suite's sources that include Kokkos.
function(sparsemark_suite_kernels)
  list(TRANSFORM ARGN PREPEND "${suite}/" OUTPUT_VARIABLE sources)
  set_property(TARGET sparsemark_suites APPEND PROPERTY KERNEL_SOURCES ${sources})
endfunction()

foreach(suite IN LISTS suites)
  target_sources(sparsemark_suites PRIVATE ${suite}/suite.cpp)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${suite}/CMakeLists.txt")
    add_subdirectory(${suite})
  endif()
endforeach()
get_target_property(sources sparsemark_suites KERNEL_SOURCES)
sparsemark_kokkos_objects(sparsemark_suites ${sources})
