target_sources(sparsemark_suites PRIVATE cases.cpp strategies.cpp)
sparsemark_suite_kernels(runners.cpp)
