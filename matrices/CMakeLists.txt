find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(LibArchive)

add_library(sparsemark_matrices STATIC
  describe.cpp
  sets.cpp
  spec.cpp
  vector_file.cpp
  generate/banded.cpp
  generate/circuit.cpp
  generate/fem.cpp
  generate/generators.cpp
  generate/graphs.cpp
  generate/options.cpp
  generate/stencil.cpp
  generate/tile.cpp
  generate/values.cpp
  read/market_entries.cpp
  read/market_header.cpp
  read/matrix_market.cpp
  read/text_file.cpp
  support/assemble.cpp
  support/limits.cpp
  support/parallel.cpp
  support/text.cpp)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH repository_root)
target_include_directories(sparsemark_matrices PUBLIC "${repository_root}")
target_compile_features(sparsemark_matrices PUBLIC cxx_std_17)
target_link_libraries(sparsemark_matrices PRIVATE OpenMP::OpenMP_CXX fmt::fmt)
# A fused multiply-add rounds differently, and a generated matrix must not depend on the processor.
target_compile_options(sparsemark_matrices PRIVATE -ffp-contract=off)

if(LibArchive_FOUND)
  target_sources(sparsemark_matrices PRIVATE read/archive_source.cpp)
  target_link_libraries(sparsemark_matrices PRIVATE LibArchive::LibArchive)
else()
  message(STATUS "libarchive not found: compressed matrix files will be refused")
  target_sources(sparsemark_matrices PRIVATE read/plain_source.cpp)
endif()
