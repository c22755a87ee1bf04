target_sources(sparsemark_suites PRIVATE products.cpp)

# The serial baselines are one source under three sets of flags. The policies take the scalar set.
# Vectorising a sum reorders it, which the compiler may do only if told.
set(unoptimised_flags -O0)
set(scalar_flags -O3 -fno-tree-vectorize ${SPARSEMARK_ARCH_FLAGS})
set(vectorised_flags -O3 -fassociative-math -fno-signed-zeros -fno-trapping-math ${SPARSEMARK_ARCH_FLAGS})
set_source_files_properties(products.cpp TARGET_DIRECTORY sparsemark_suites PROPERTIES COMPILE_OPTIONS "${scalar_flags}")
foreach(kind unoptimised scalar vectorised)
  add_library(sparsemark_serial_${kind} OBJECT baseline.cpp)
  target_compile_definitions(sparsemark_serial_${kind} PRIVATE SPARSEMARK_BASELINE=serial_${kind})
  target_compile_options(sparsemark_serial_${kind} PRIVATE ${${kind}_flags} -fno-sanitize=all)
  target_include_directories(sparsemark_serial_${kind} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(sparsemark_suites PRIVATE sparsemark_serial_${kind})
endforeach()
