#include "tests/matrices/helpers.hpp"

int main(int argc, char** argv) {
  sparsemark::detail::isolate_from_collection();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
