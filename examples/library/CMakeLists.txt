cmake_minimum_required(VERSION 3.25)
project(library_example LANGUAGES CXX)

find_package(sparsemark REQUIRED COMPONENTS kernels)
add_executable(solve_poisson solve_poisson.cpp)
target_link_libraries(solve_poisson PRIVATE sparsemark::kernels)

add_executable(solve_any solve_any.cpp)
target_link_libraries(solve_any PRIVATE sparsemark::kernels)

find_package(KokkosKernels QUIET HINTS "${Kokkos_DIR}/.." NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
if(KokkosKernels_FOUND)
  target_compile_definitions(solve_poisson PRIVATE WITH_KOKKOS_KERNELS)
  if(TARGET Kokkos::kokkoskernels)
    set(KokkosKernels_LIBRARIES Kokkos::kokkoskernels)
  endif()
  target_link_libraries(solve_poisson PRIVATE ${KokkosKernels_LIBRARIES})
endif()
