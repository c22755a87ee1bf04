target_sources(sparsemark_suites PRIVATE cases.cpp findings.cpp halos.cpp)
