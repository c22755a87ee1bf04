target_sources(sparsemark_suites PRIVATE batches.cpp findings.cpp options.cpp panels.cpp pipeline.cpp products.cpp split.cpp)
sparsemark_suite_kernels(kernels.cpp)
