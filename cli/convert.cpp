#include <filesystem>

#include "cli/options.hpp"
#include "matrices/errors.hpp"
#include "matrices/matrix_file.hpp"
#include "matrices/spec.hpp"

namespace sparsemark::detail {

int convert_command(const ConvertOptions& options) {
  if (!options.overwrite && std::filesystem::exists(options.path)) {
    throw InputError(options.path + ": the file exists; name another, or add --overwrite");
  }
  write_matrix(options.path, load_matrix(options.spec));
  return 0;
}

}  // namespace sparsemark::detail
