find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(LibArchive)
find_package(CURL)
find_package(OpenSSL COMPONENTS Crypto)
find_package(Threads REQUIRED)
include(GoogleTest)

add_executable(test_matrices
  main.cpp
  test_binary_formats.cpp
  test_boeing.cpp
  test_csr_text.cpp
  test_describe.cpp
  test_folder.cpp
  test_generators.cpp
  test_market.cpp
  test_market_errors.cpp
  test_market_properties.cpp
  test_matrix_file.cpp
  test_memory.cpp
  test_mesh_files.cpp
  test_mesh_plans.cpp
  test_parts.cpp
  test_sparsity_plot.cpp
  test_public_data.cpp
  test_reorder.cpp
  test_solver_problems.cpp
  test_spec.cpp
  test_text_formats.cpp
  test_tile.cpp
  test_vector_file.cpp)
target_link_libraries(test_matrices PRIVATE sparsemark_matrices GTest::gtest OpenMP::OpenMP_CXX fmt::fmt)
target_compile_definitions(test_matrices PRIVATE SPARSEMARK_KNOWN_RESULTS="${CMAKE_CURRENT_SOURCE_DIR}/public_data.tsv")

if(LibArchive_FOUND)
  target_sources(test_matrices PRIVATE test_compressed.cpp test_npz.cpp)
  set_property(SOURCE test_binary_formats.cpp APPEND PROPERTY COMPILE_DEFINITIONS SPARSEMARK_HAS_LIBARCHIVE)
  target_link_libraries(test_matrices PRIVATE LibArchive::LibArchive)
endif()

if(TARGET PkgConfig::matio)
  target_sources(test_matrices PRIVATE test_matlab.cpp)
  target_link_libraries(test_matrices PRIVATE PkgConfig::matio)
  if("hdf5" IN_LIST matio_LIBRARIES)
    set_property(SOURCE test_matlab.cpp APPEND PROPERTY COMPILE_DEFINITIONS SPARSEMARK_HAS_HDF5)
  endif()
  set_property(SOURCE test_binary_formats.cpp APPEND PROPERTY COMPILE_DEFINITIONS SPARSEMARK_HAS_MATIO)
endif()

if(LibArchive_FOUND AND CURL_FOUND AND OpenSSL_FOUND)
  add_executable(test_matrices_loader loader.cpp)
  target_link_libraries(test_matrices_loader PRIVATE sparsemark_matrices)
  add_dependencies(test_matrices test_matrices_loader)
  target_sources(test_matrices PRIVATE loopback_server.cpp test_collection.cpp test_download.cpp)
  target_compile_definitions(test_matrices PRIVATE SPARSEMARK_LOADER="$<TARGET_FILE:test_matrices_loader>")
  target_link_libraries(test_matrices PRIVATE Threads::Threads)
else()
  target_sources(test_matrices PRIVATE test_missing_libraries.cpp)
endif()

gtest_discover_tests(test_matrices DISCOVERY_MODE PRE_TEST)
