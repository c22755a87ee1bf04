target_sources(sparsemark_suites PRIVATE findings.cpp job.cpp)
sparsemark_suite_kernels(kernels.cpp)
