find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(LibArchive)
find_package(PkgConfig)
if(PkgConfig_FOUND AND NOT CMAKE_DISABLE_FIND_PACKAGE_matio)
  pkg_check_modules(matio IMPORTED_TARGET GLOBAL matio>=1.5.18 zlib)
endif()
find_package(CURL)
find_package(OpenSSL COMPONENTS Crypto)

include(parsers.cmake)
add_library(sparsemark_matrices STATIC
  ${SPARSEMARK_PARSERS}
  collection.cpp
  describe.cpp
  folder.cpp
  matrix_file.cpp
  part.cpp
  poly_mesh.cpp
  sparsity_plot.cpp
  reorder.cpp
  sets.cpp
  spec.cpp
  vector_file.cpp
  collection/cache.cpp
  collection/names.cpp
  generate/elasticity.cpp
  generate/generators.cpp
  generate/graphs.cpp
  generate/meshes.cpp
  generate/grids.cpp
  generate/poisson.cpp
  generate/tile.cpp
  mesh/block_plan.cpp
  mesh/colours.cpp
  mesh/mesh.cpp
  mesh/partition.cpp
  support/memory.cpp
  support/output_file.cpp)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH repository_root)
target_include_directories(sparsemark_matrices PUBLIC "$<BUILD_INTERFACE:${repository_root}>")
target_compile_features(sparsemark_matrices PUBLIC cxx_std_17)
target_link_libraries(sparsemark_matrices PRIVATE OpenMP::OpenMP_CXX fmt::fmt)
# A fused multiply-add rounds differently, and a generated matrix must not depend on the processor.
target_compile_options(sparsemark_matrices PRIVATE -ffp-contract=off)

if(LibArchive_FOUND)
  target_sources(sparsemark_matrices PRIVATE read/archive_source.cpp)
  target_link_libraries(sparsemark_matrices PRIVATE LibArchive::LibArchive)
else()
  message(STATUS "libarchive not found: compressed matrix files, .npz files and collection archives will be refused")
  target_sources(sparsemark_matrices PRIVATE read/plain_source.cpp)
endif()

if(TARGET PkgConfig::matio)
  target_sources(sparsemark_matrices PRIVATE read/mat_elements.cpp read/matlab.cpp)
  target_link_libraries(sparsemark_matrices PRIVATE PkgConfig::matio)
  if("hdf5" IN_LIST matio_LIBRARIES)
    target_sources(sparsemark_matrices PRIVATE read/mat_datasets.cpp)
    set_property(SOURCE read/matlab.cpp APPEND PROPERTY COMPILE_DEFINITIONS SPARSEMARK_HAS_HDF5)
  endif()
else()
  message(STATUS "matio not found: .mat files will be refused")
  target_sources(sparsemark_matrices PRIVATE read/no_matlab.cpp)
endif()

if(CURL_FOUND AND OpenSSL_FOUND)
  target_sources(sparsemark_matrices PRIVATE collection/curl_transfer.cpp)
  target_link_libraries(sparsemark_matrices PRIVATE CURL::libcurl OpenSSL::Crypto)
else()
  message(STATUS "libcurl or OpenSSL not found: only collection matrices that are already cached can be used")
  target_sources(sparsemark_matrices PRIVATE collection/no_transfer.cpp)
endif()
