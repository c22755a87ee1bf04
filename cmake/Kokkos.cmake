# Chooses a Kokkos that has the chosen backend: the user's, or else the distribution's.

# Why the Kokkos in a folder will not do, or nothing. Loading it to ask would define its targets for good.
function(sparsemark_kokkos_objection folder result)
  file(GLOB configs "${folder}/KokkosConfig*.cmake")
  set(devices "")
  foreach(config IN LISTS configs)
    file(STRINGS "${config}" lines REGEX "\\(Kokkos_DEVICES ")
    string(APPEND devices "${lines}")
  endforeach()
  string(TOUPPER "${SPARSEMARK_BACKEND}" wanted)
  if(devices MATCHES "SYCL|THREAD[S]?|HPX|OPENMPTARGET|OPENACC")
    set(${result} "was built with ${CMAKE_MATCH_0}, and sparsemark runs only on Serial, OpenMP, CUDA and HIP" PARENT_SCOPE)
  elseif(NOT devices MATCHES "${wanted}")
    set(${result} "lacks the ${SPARSEMARK_BACKEND} backend" PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

function(sparsemark_find_kokkos_in result)
  find_path(folder KokkosConfig.cmake PATHS ${ARGN} NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH
    PATH_SUFFIXES . lib/cmake/Kokkos lib64/cmake/Kokkos "lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/Kokkos" cmake/Kokkos)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Kokkos_DIR stays out of the CMake cache unless the user put it there, so a changed architecture takes effect.
set(named_kokkos "${Kokkos_DIR}" "${Kokkos_ROOT}" "$ENV{Kokkos_DIR}" "$ENV{Kokkos_ROOT}")
list(FILTER named_kokkos EXCLUDE REGEX "^$")
if(named_kokkos)
  sparsemark_find_kokkos_in(own_kokkos ${named_kokkos})
else()
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST module_prefixes)
  set(local_prefixes ${CMAKE_SYSTEM_PREFIX_PATH})
  list(REMOVE_ITEM local_prefixes / /usr)
  sparsemark_find_kokkos_in(own_kokkos ${CMAKE_PREFIX_PATH} ${module_prefixes} ${local_prefixes})
endif()
sparsemark_kokkos_objection("${own_kokkos}" objection)

if(NOT objection)
  set(kokkos_origin "your own")
  set(Kokkos_DIR "${own_kokkos}")
elseif(named_kokkos AND own_kokkos)
  message(FATAL_ERROR "The Kokkos in ${own_kokkos} ${objection}.")
elseif(named_kokkos)
  message(FATAL_ERROR "There is no Kokkos in ${named_kokkos}.")
else()
  if(own_kokkos)
    message(STATUS "Passing over the Kokkos in ${own_kokkos}: it ${objection}")
  endif()
  if(SPARSEMARK_BACKEND MATCHES "cuda|hip")
    sparsemark_gpu_arch(SPARSEMARK_GPU_TARGET)
  endif()
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "CXX=${CMAKE_CXX_COMPILER}"
      "${PROJECT_SOURCE_DIR}/ci/provide-kokkos.sh" ${SPARSEMARK_BACKEND} ${SPARSEMARK_GPU_TARGET}
    OUTPUT_VARIABLE provided OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^([^\n]*)\n(.*)$" provided "${provided}")
  set(kokkos_origin "${CMAKE_MATCH_1}")
  sparsemark_find_kokkos_in(Kokkos_DIR "${CMAKE_MATCH_2}")
  sparsemark_kokkos_objection("${Kokkos_DIR}" objection)
  if(objection)
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} ${objection}. Name another in Kokkos_ROOT.")
  endif()
endif()
cmake_path(NORMAL_PATH Kokkos_DIR)
set(SPARSEMARK_KOKKOS_DIR "${Kokkos_DIR}" CACHE INTERNAL "For scripts that build another commit with the same Kokkos")

set(Kokkos_LAUNCH_COMPILER OFF)  # sparsemark_use_device_compiler does that job, and keeps ccache.
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "sparsemark needs Kokkos 3.4 or later; ${Kokkos_DIR} has ${Kokkos_VERSION}.")
endif()
message(STATUS "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}), ${kokkos_origin}: ${Kokkos_DIR}")

# Kokkos Kernels works only with the Kokkos that it was built for, so the system's is taken only from beside that.
if(NOT kokkos_origin STREQUAL "your own" AND IS_DIRECTORY "${Kokkos_DIR}/../KokkosKernels")
  cmake_path(SET KokkosKernels_DIR NORMALIZE "${Kokkos_DIR}/../KokkosKernels")
endif()
find_package(KokkosKernels QUIET HINTS "${Kokkos_DIR}/.." "${Kokkos_DIR}/../../.."
  NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
include(cmake/TrilinosKokkos.cmake)
