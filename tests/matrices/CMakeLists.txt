find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(LibArchive)
include(GoogleTest)

add_executable(test_matrices
  test_describe.cpp
  test_generators.cpp
  test_market.cpp
  test_market_errors.cpp
  test_market_properties.cpp
  test_public_data.cpp
  test_spec.cpp
  test_tile.cpp
  test_vector_file.cpp)
target_link_libraries(test_matrices PRIVATE sparsemark_matrices GTest::gtest_main OpenMP::OpenMP_CXX fmt::fmt)

if(LibArchive_FOUND)
  target_sources(test_matrices PRIVATE test_compressed.cpp)
  target_link_libraries(test_matrices PRIVATE LibArchive::LibArchive)
endif()

gtest_discover_tests(test_matrices DISCOVERY_MODE PRE_TEST)
