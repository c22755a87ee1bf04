cmake_minimum_required(VERSION 3.25)
project(sparsemark VERSION 0.1.0 LANGUAGES CXX)

set(SPARSEMARK_BACKEND openmp CACHE STRING "serial, openmp, cuda or hip")
if(NOT SPARSEMARK_BACKEND MATCHES "^(serial|openmp|cuda|hip)$")
  message(FATAL_ERROR "SPARSEMARK_BACKEND is '${SPARSEMARK_BACKEND}'; it must be serial, openmp, cuda or hip.")
endif()
option(SPARSEMARK_BUILD_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

include(GNUInstallDirs)
include(cmake/Cache.cmake)
include(cmake/Architecture.cmake)
include(cmake/Kokkos.cmake)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(cmake/KokkosTargets.cmake)
include(cmake/Lists.cmake)
find_package(fmt REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.0 COMPONENTS CXX)

add_subdirectory(kernels)
add_subdirectory(matrices)
add_subdirectory(harness)
add_subdirectory(operations)
add_subdirectory(peers)
add_subdirectory(suites)
add_subdirectory(cli)
include(cmake/Install.cmake)

find_program(SPARSEMARK_PYTHON python3 HINTS "${SPARSEMARK_CACHE}/venv/bin")
add_custom_target(figures
  COMMAND env PYTHONPATH=plots "${SPARSEMARK_PYTHON}" docs/tools/figures.py .
  COMMAND env PYTHONPATH=plots "${SPARSEMARK_PYTHON}" docs/tools/tables.py .
  COMMAND env PYTHONPATH=plots "${SPARSEMARK_PYTHON}" docs/tools/reference.py .
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Making the docs' figures and tables, and the report's summary, from results/"
  USES_TERMINAL)

if(SPARSEMARK_BUILD_TESTS)
  find_package(GTest)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(STATUS "GoogleTest not found: the tests will not be built")
  endif()
endif()
