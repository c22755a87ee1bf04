# Where set-up keeps what it builds and installs; ci/common.sh derives the same folder.
if(NOT "$ENV{SPARSEMARK_CACHE}" STREQUAL "")
  set(SPARSEMARK_CACHE "$ENV{SPARSEMARK_CACHE}")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(SPARSEMARK_CACHE "$ENV{XDG_CACHE_HOME}/sparsemark")
else()
  set(SPARSEMARK_CACHE "$ENV{HOME}/.cache/sparsemark")
endif()

find_program(SPARSEMARK_CCACHE ccache)
if(SPARSEMARK_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the checkout, another clone or preset reuses the objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${SPARSEMARK_CCACHE}")
endif()
