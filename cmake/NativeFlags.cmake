# The flags that give the kernels this processor's SIMD registers. The installed package uses this file too.
include(CheckCXXCompilerFlag)

function(sparsemark_native_flags result)
  set(CMAKE_REQUIRED_QUIET ON)
  set(flags "")
  if(NOT CMAKE_CROSSCOMPILING)
    check_cxx_compiler_flag(-march=native SPARSEMARK_HAS_MARCH_NATIVE)
  endif()
  if(SPARSEMARK_HAS_MARCH_NATIVE)
    set(flags -march=native)
    # SVE registers can be members of a class only once their length is fixed.
    if(EXISTS /proc/sys/abi/sve_default_vector_length)
      file(STRINGS /proc/sys/abi/sve_default_vector_length bytes)
      math(EXPR bits "8 * ${bytes}")
      list(APPEND flags -msve-vector-bits=${bits})
    endif()
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The flags as compile options that reach the host's compiler, whichever language CMake compiles Kokkos as.
function(sparsemark_host_options result)
  set(options "")
  foreach(flag IN LISTS ARGN)
    list(APPEND options "$<$<COMPILE_LANGUAGE:CXX,HIP>:${flag}>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${flag}>")
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()
