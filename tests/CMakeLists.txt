find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(matrices)
add_subdirectory(kernels)
