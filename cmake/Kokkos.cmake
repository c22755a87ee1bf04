# Finds a Kokkos that has the chosen backend, building one into the cache if the site has none.

# Whether the Kokkos in a folder has the backend. Loading it to ask would define its targets for good.
function(sparsemark_kokkos_has_backend folder result)
  file(GLOB configs "${folder}/KokkosConfig*.cmake")
  string(TOUPPER "${SPARSEMARK_BACKEND}" device)
  set(${result} FALSE PARENT_SCOPE)
  foreach(config IN LISTS configs)
    file(STRINGS "${config}" lines REGEX "\\(Kokkos_DEVICES .*${device}")
    if(lines)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Kokkos_DIR stays out of the CMake cache unless the user put it there, so a changed architecture takes effect.
set(named_kokkos "${Kokkos_DIR}" "${Kokkos_ROOT}" "$ENV{Kokkos_DIR}" "$ENV{Kokkos_ROOT}")
list(FILTER named_kokkos EXCLUDE REGEX "^$")
set(config_folders . lib/cmake/Kokkos lib64/cmake/Kokkos "lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/Kokkos" cmake/Kokkos)
if(named_kokkos)
  find_path(site_kokkos KokkosConfig.cmake PATHS ${named_kokkos} PATH_SUFFIXES ${config_folders} NO_DEFAULT_PATH NO_CACHE)
else()
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST module_prefixes)
  find_path(site_kokkos KokkosConfig.cmake PATHS ${CMAKE_PREFIX_PATH} ${module_prefixes} ${CMAKE_SYSTEM_PREFIX_PATH}
    PATH_SUFFIXES ${config_folders} NO_DEFAULT_PATH NO_CACHE)
endif()
sparsemark_kokkos_has_backend("${site_kokkos}" site_kokkos_fits)

if(site_kokkos_fits)
  set(Kokkos_DIR "${site_kokkos}")
elseif(named_kokkos)
  message(FATAL_ERROR "There is no Kokkos with the ${SPARSEMARK_BACKEND} backend in ${named_kokkos}.")
else()
  if(site_kokkos)
    message(STATUS "Passing over the Kokkos in ${site_kokkos}: it lacks the ${SPARSEMARK_BACKEND} backend")
  endif()
  if(SPARSEMARK_BACKEND MATCHES "cuda|hip")
    sparsemark_gpu_arch(SPARSEMARK_GPU_TARGET)
  endif()
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "CXX=${CMAKE_CXX_COMPILER}"
      "${PROJECT_SOURCE_DIR}/ci/build-kokkos.sh" ${SPARSEMARK_BACKEND} ${SPARSEMARK_GPU_TARGET}
    OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB Kokkos_DIR "${prefix}/lib*/cmake/Kokkos")
  file(GLOB KokkosKernels_DIR "${prefix}/lib*/cmake/KokkosKernels")
endif()
cmake_path(NORMAL_PATH Kokkos_DIR)

set(Kokkos_LAUNCH_COMPILER OFF)  # sparsemark_use_device_compiler does that job, and keeps ccache.
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "sparsemark needs Kokkos 3.4 or later; ${Kokkos_DIR} has ${Kokkos_VERSION}.")
endif()
message(STATUS "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")
