sparsemark_add_executable(test_harness test_conditions.cpp test_energy.cpp test_results.cpp test_schedule.cpp
  test_selection.cpp test_verify.cpp)
target_link_libraries(test_harness PRIVATE sparsemark_operations GTest::gtest_main OpenMP::OpenMP_CXX)
gtest_discover_tests(test_harness DISCOVERY_MODE PRE_TEST)

sparsemark_add_executable(test_dense ../kernels/main.cpp test_pipeline.cpp test_verify_dense.cpp)
target_link_libraries(test_dense PRIVATE sparsemark_suites GTest::gtest)
add_test(NAME dense COMMAND test_dense)
set_tests_properties(dense PROPERTIES LABELS device ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")

sparsemark_add_executable(test_allocation ../kernels/main.cpp test_allocation.cpp)
target_link_libraries(test_allocation PRIVATE sparsemark_harness GTest::gtest)
add_test(NAME allocation COMMAND test_allocation)
set_tests_properties(allocation PROPERTIES LABELS device ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")

if(SPARSEMARK_BACKEND STREQUAL "openmp")
  sparsemark_add_executable(test_thread_pool ../kernels/main.cpp test_thread_pool.cpp)
  target_link_libraries(test_thread_pool PRIVATE sparsemark_suites GTest::gtest OpenMP::OpenMP_CXX)
  add_test(NAME thread_pool COMMAND test_thread_pool)
  # MKL would otherwise take no more threads than there are cores.
  set_tests_properties(thread_pool PROPERTIES
    LABELS device ENVIRONMENT "OMP_NUM_THREADS=8;OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive;MKL_DYNAMIC=false")
endif()
