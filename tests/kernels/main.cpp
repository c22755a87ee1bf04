#include <gtest/gtest.h>

#include "harness/device/device.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const sparsemark::detail::device::Session session;
  return RUN_ALL_TESTS();
}
