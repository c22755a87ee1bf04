// The second process of the download tests: loads one SPEC.
#include <iostream>

#include "matrices/spec.hpp"

int main(int argc, char** argv) {
  try {
    return argc == 2 && sparsemark::detail::load_matrix(argv[1]).entries() > 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
