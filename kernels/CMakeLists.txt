add_library(sparsemark_kernels INTERFACE)
add_library(sparsemark::kernels ALIAS sparsemark_kernels)
target_include_directories(sparsemark_kernels INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_compile_features(sparsemark_kernels INTERFACE cxx_std_17)
# The installed target gets its flags from the machine that uses it: see cmake/sparsemarkConfig.cmake.in.
sparsemark_host_options(options ${SPARSEMARK_ARCH_FLAGS})
target_compile_options(sparsemark_kernels INTERFACE "$<BUILD_INTERFACE:${options}>")
target_link_libraries(sparsemark_kernels INTERFACE Kokkos::kokkos)
