find_package(CLI11 2.1 REQUIRED)
find_package(tomlplusplus QUIET)

add_library(sparsemark_commands STATIC arguments.cpp commands.cpp list.cpp matrix_commands.cpp run.cpp
  selftest.cpp solve.cpp)
target_link_libraries(sparsemark_commands PUBLIC sparsemark_suites PRIVATE CLI11::CLI11)
if(tomlplusplus_FOUND)
  target_sources(sparsemark_commands PRIVATE study.cpp)
  target_link_libraries(sparsemark_commands PRIVATE tomlplusplus::tomlplusplus)
else()
  message(STATUS "toml++ not found: study files will be refused")
  target_sources(sparsemark_commands PRIVATE no_study.cpp)
endif()

sparsemark_add_executable(sparsemark main.cpp)
target_link_libraries(sparsemark PRIVATE sparsemark_commands)

configure_file(sparsemark-report.in "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sparsemark-report" @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

add_custom_target(bench
  COMMAND sparsemark run --out out/result.json --overwrite
  COMMAND "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sparsemark-report" html out/result.json --out out/report
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
  COMMENT "Running the default suites into ${PROJECT_BINARY_DIR}/out"
  USES_TERMINAL)
