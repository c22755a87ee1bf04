include(GoogleTest)

add_subdirectory(matrices)
add_subdirectory(kernels)
add_subdirectory(harness)
add_subdirectory(coschedule)
add_subdirectory(cli)
add_subdirectory(regression)

# All headers in one source. A name that two of them define would otherwise show only in a user's program, or at run time.
if(SPARSEMARK_BACKEND MATCHES "serial|openmp")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
    ../cli/*.hpp ../harness/*.hpp ../kernels/*.hpp ../matrices/*.hpp ../operations/*.hpp ../suites/*.hpp)
  list(FILTER headers EXCLUDE REGEX "cli/arguments|register_(simd|x86|arm)|mpi_communicator")
  list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"")
  list(JOIN headers "\n" includes)
  file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${includes}\n")
  add_library(all_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp")
  target_link_libraries(all_headers PRIVATE sparsemark_suites sparsemark_kernels fmt::fmt OpenMP::OpenMP_CXX)
  target_compile_definitions(all_headers PRIVATE SPARSEMARK_SPACE=${SPARSEMARK_SPACE})
endif()

find_program(SPARSEMARK_PYTHON python3 HINTS "${SPARSEMARK_CACHE}/venv/bin" REQUIRED)

# A folder of pytest tests as one CTest test.
function(sparsemark_add_pytest folder)
  add_test(NAME ${folder} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${SPARSEMARK_PYTHON}" -m pytest -q -rs -p no:cacheprovider tests/${folder}
      "--junitxml=${PROJECT_BINARY_DIR}/reports/pytest/${folder}.xml")
  set_tests_properties(${folder} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/plots;SPARSEMARK_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endfunction()

sparsemark_add_pytest(plots)
sparsemark_add_pytest(regression)
sparsemark_add_pytest(cli)
set_tests_properties(cli PROPERTIES LABELS device)
