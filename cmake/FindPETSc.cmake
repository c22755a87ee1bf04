# Finds PETSc by pkg-config, also under PETSC_DIR and PETSC_ARCH. Defines PkgConfig::PETSc and PETSc_VERSION,
# and sets PETSc_HYPRE if it has hypre.
find_package(PkgConfig REQUIRED)
if(DEFINED ENV{PETSC_DIR})
  list(PREPEND CMAKE_PREFIX_PATH "$ENV{PETSC_DIR}/$ENV{PETSC_ARCH}")
endif()
pkg_search_module(PETSc QUIET IMPORTED_TARGET PETSc>=3.15 petsc>=3.15)

# The peer shares the suite's arrays of real doubles.
find_file(petsc_config petscconf.h HINTS ${PETSc_INCLUDE_DIRS} ${PETSc_INCLUDEDIR} NO_CACHE)
if(PETSc_FOUND AND petsc_config)
  file(STRINGS "${petsc_config}" scalar REGEX "^#define PETSC_USE_(COMPLEX|REAL_)")
  file(STRINGS "${petsc_config}" PETSc_HYPRE REGEX "^#define PETSC_HAVE_HYPRE ")
  if(scalar MATCHES "COMPLEX" OR NOT scalar MATCHES "REAL_DOUBLE")
    message(STATUS "Passing over the PETSc of ${petsc_config}: its scalars are not real doubles")
    set(PETSc_FOUND FALSE)
    return()
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PETSc REQUIRED_VARS PETSc_LINK_LIBRARIES VERSION_VAR PETSc_VERSION)
