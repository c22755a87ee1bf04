#include "matrices/errors.hpp"
#include "matrices/read/formats.hpp"

namespace sparsemark::detail {

Variables read_matlab(TextFile& file) {
  throw UnsupportedInput(file.name() + ": this build has no matio, which reads .mat files; rebuild with matio");
}

}  // namespace sparsemark::detail
