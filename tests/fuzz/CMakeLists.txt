# A project of its own, because libFuzzer needs clang and every source instrumented. ci/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(sparsemark_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -Wall -Wextra ${sanitizers})
add_link_options(${sanitizers})

include(../../matrices/parsers.cmake)
add_library(parsers STATIC driver.cpp ../../matrices/read/plain_source.cpp ../../matrices/read/no_matlab.cpp
  ../../matrices/read/mat_elements.cpp ${SPARSEMARK_PARSERS})
target_include_directories(parsers PUBLIC ../..)
target_link_libraries(parsers PRIVATE OpenMP::OpenMP_CXX fmt::fmt ZLIB::ZLIB)

foreach(target IN ITEMS boeing csr_text foam index market mat_elements matlab4 metis numpy octave petsc triplets)
  add_executable(fuzz_${target} fuzz_${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE parsers)
endforeach()
