# A project of its own, because libFuzzer needs clang and every source instrumented. ci/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(sparsemark_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -Wall -Wextra ${sanitizers})
add_link_options(${sanitizers})

set(parsers
  collection/index.cpp
  read/boeing.cpp
  read/compressed_lines.cpp
  read/csr_text.cpp
  read/formats.cpp
  read/fortran_fields.cpp
  read/market_entries.cpp
  read/market_header.cpp
  read/matrix_market.cpp
  read/number_list.cpp
  read/plain_source.cpp
  read/text_file.cpp
  support/assemble.cpp
  support/limits.cpp
  support/parallel.cpp
  support/text.cpp)
list(TRANSFORM parsers PREPEND ../../matrices/)
add_library(parsers STATIC driver.cpp ${parsers})
target_include_directories(parsers PUBLIC ../..)
target_link_libraries(parsers PRIVATE OpenMP::OpenMP_CXX fmt::fmt)

foreach(target IN ITEMS boeing csr_text index market)
  add_executable(fuzz_${target} fuzz_${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE parsers)
endforeach()
