# Gives the Kokkos and Kokkos Kernels of a Trilinos installation the targets that other builds of them have.
if(Kokkos_PACKAGE_LIST AND Kokkos_INCLUDE_DIRS)
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()
if(KokkosKernels_FOUND AND NOT TARGET Kokkos::kokkoskernels)
  add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
  if(TARGET KokkosKernels::all_libs)
    target_link_libraries(Kokkos::kokkoskernels INTERFACE KokkosKernels::all_libs)
  else()
    target_link_libraries(Kokkos::kokkoskernels INTERFACE
      Kokkos::kokkos ${KokkosKernels_LIBRARIES} ${KokkosKernels_TPL_LIBRARIES})
  endif()
endif()
