#include <filesystem>

#include "cli/options.hpp"
#include "matrices/errors.hpp"
#include "matrices/matrix_file.hpp"
#include "matrices/read/byte_source.hpp"
#include "matrices/spec.hpp"

namespace sparsemark::detail {

int convert_command(const ConvertOptions& options) {
  if (is_packed_extension(std::filesystem::path(options.path).extension())) {
    throw InputError(options.path +
                     ": the file would be plain text; give a name ending in .mtx, and compress it afterwards");
  }
  const OutputFile output(options.path, files_of(options.spec));
  output.keep_existing_unless(options.overwrite);
  write_matrix(output, load_matrix(options.spec));
  return 0;
}

}  // namespace sparsemark::detail
