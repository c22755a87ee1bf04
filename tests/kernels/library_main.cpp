// Starts Kokkos as a program that uses the library does, with none of the harness.

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize();
  const int status = RUN_ALL_TESTS();
  Kokkos::finalize();
  return status;
}
