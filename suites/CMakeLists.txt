add_library(sparsemark_suites STATIC
  inputs.cpp
  suites.cpp
  variants.cpp
  ceilings/bandwidth.cpp
  ceilings/device_limits.cpp
  ceilings/suite.cpp
  cg/library_cg.cpp
  cg/suite.cpp
  spmv/suite.cpp
  vector/suite.cpp)
target_link_libraries(sparsemark_suites PUBLIC sparsemark_peers PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
sparsemark_kokkos_objects(sparsemark_suites cg/own_variants.cpp spmv/own_variants.cpp vector/own_variant.cpp)
