# The policies and the executor need no device, and their tests link nothing else.
add_library(sparsemark_coschedule_logic STATIC
  logic/baselines.cpp
  logic/executor.cpp
  logic/pair_aware.cpp
  logic/resource_aware.cpp)
target_include_directories(sparsemark_coschedule_logic PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")

target_sources(sparsemark_suites PRIVATE
  options.cpp
  thread_queue.cpp
  workload.cpp
  jobs/arrays.cpp
  jobs/finite_volume.cpp
  jobs/kmeans.cpp
  jobs/search.cpp
  jobs/solves.cpp)
sparsemark_suite_kernels(kernels/kernels.cpp queues.cpp)
target_link_libraries(sparsemark_suites PUBLIC sparsemark_coschedule_logic)
