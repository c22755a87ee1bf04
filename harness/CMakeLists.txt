find_package(benchmark REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.4)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${SPARSEMARK_ARCH_FLAGS} ${SPARSEMARK_GPU_TARGET})
add_custom_target(sparsemark_build_info
  BYPRODUCTS build_info.cpp
  COMMAND "${CMAKE_COMMAND}" "-DVERSION=${PROJECT_VERSION}" "-DBUILD_TYPE=${CMAKE_BUILD_TYPE}" "-DFLAGS=${flags}"
    "-DCOMPILER=${SPARSEMARK_COMPILERS}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" -P "${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake"
  VERBATIM)

add_library(sparsemark_harness STATIC
  "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp"
  device/matrix.cpp
  device/selection.cpp
  energy.cpp
  machine.cpp
  measure.cpp
  profile.cpp
  timing.cpp
  verify.cpp
  format/result_file.cpp
  ranks/ranks.cpp
  results/result.cpp
  results/roofs.cpp
  results/table.cpp
  run/conditions.cpp
  run/on_ranks.cpp
  run/supervisor.cpp
  run/threads.cpp
  run/worker.cpp)
add_dependencies(sparsemark_harness sparsemark_build_info)
target_link_libraries(sparsemark_harness
  PUBLIC sparsemark_matrices nlohmann_json::nlohmann_json fmt::fmt
  PRIVATE benchmark::benchmark OpenMP::OpenMP_CXX PkgConfig::hwloc ${CMAKE_DL_LIBS})
sparsemark_kokkos_objects(sparsemark_harness device/device.cpp device/probes.cpp)

# Only this one file of the harness gets MPI's flags.
if(MPI_FOUND)
  add_library(sparsemark_mpi OBJECT ranks/mpi.cpp)
  target_include_directories(sparsemark_mpi PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(sparsemark_mpi PRIVATE MPI::MPI_CXX fmt::fmt)
  target_link_libraries(sparsemark_harness PRIVATE sparsemark_mpi $<LINK_ONLY:MPI::MPI_CXX>)
else()
  message(STATUS "MPI not found: every suite will run on one rank")
  target_sources(sparsemark_harness PRIVATE ranks/no_mpi.cpp)
endif()

# Clang's OpenMP sums long doubles through this library.
target_link_libraries(sparsemark_harness PRIVATE $<$<CXX_COMPILER_ID:Clang>:atomic>)
