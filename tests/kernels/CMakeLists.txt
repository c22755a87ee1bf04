sparsemark_add_executable(test_kernels patterns.cpp)
sparsemark_kokkos_objects(test_kernels
  library_main.cpp test_cg.cpp test_choice.cpp test_dense.cpp test_launch.cpp test_solver.cpp test_sparse.cpp
  test_split.cpp test_spmm.cpp test_spmv.cpp test_vector.cpp)
target_link_libraries(test_kernels_kokkos PRIVATE GTest::gtest)
if(SPARSEMARK_BACKEND STREQUAL "cuda")
  # The host only launches kernels here, and optimising that takes minutes.
  target_compile_options(test_kernels_kokkos PRIVATE "SHELL:-Xcompiler -O0")
endif()
target_include_directories(test_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(test_kernels PRIVATE GTest::gtest)
add_test(NAME kernels COMMAND test_kernels)
set_tests_properties(kernels PROPERTIES LABELS device ENVIRONMENT OMP_PROC_BIND=false)
if(SPARSEMARK_BACKEND STREQUAL "openmp")
  # Uneven shares, and more threads than the small matrices have rows.
  add_test(NAME kernels_on_five_threads COMMAND test_kernels)
  set_tests_properties(kernels_on_five_threads PROPERTIES
    LABELS device ENVIRONMENT "OMP_NUM_THREADS=5;OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
endif()

if(SPARSEMARK_BACKEND MATCHES "serial|openmp")
  # Without the processor's flags, which would widen the dense kernels' registers.
  add_executable(test_launch_shapes test_launch_shapes.cpp)
  target_include_directories(test_launch_shapes PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(test_launch_shapes PRIVATE SPARSEMARK_SPACE=${SPARSEMARK_SPACE})
  target_link_libraries(test_launch_shapes PRIVATE Kokkos::kokkos GTest::gtest_main)
  sparsemark_use_device_compiler(test_launch_shapes)
  add_test(NAME launch_shapes COMMAND test_launch_shapes)
endif()

# The mesh kernels are reached through the suite's runners, so that they compile once.
sparsemark_add_executable(test_mesh main.cpp patterns.cpp test_mesh.cpp)
target_link_libraries(test_mesh PRIVATE sparsemark_suites GTest::gtest)
add_test(NAME mesh_kernels COMMAND test_mesh)
set_tests_properties(mesh_kernels PROPERTIES
  LABELS device ENVIRONMENT "OMP_NUM_THREADS=5;OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
