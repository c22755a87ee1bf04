#include <fmt/core.h>

#include "cli/options.hpp"
#include "harness/results/text.hpp"
#include "matrices/describe.hpp"
#include "matrices/spec.hpp"

namespace sparsemark::detail {

int inspect_command(const InspectOptions& options) {
  const HostMatrix a = load_matrix(options.spec);
  const MatrixDescription description = describe(a);
  const Json json = {{"matrix", options.spec},
                     {"tiled", is_tiled(options.spec)},
                     {"rows", a.rows},
                     {"cols", a.cols},
                     {"entries", a.entries()},
                     {"longest_row", description.longest_row},
                     {"empty_rows", description.empty_rows},
                     {"explicit_zeros", description.explicit_zeros},
                     {"bandwidth", description.bandwidth},
                     {"norm_ax", description.norm_ax},
                     {"fingerprint", fingerprint(a)}};
  if (options.json) {
    fmt::print("{}\n", to_text(json, 2));
    return 0;
  }
  for (const auto& [name, value] : json.items()) {
    fmt::print("{:<15} {}\n", name, value.is_string() ? printable(value) : to_text(value));
  }
  return 0;
}

}  // namespace sparsemark::detail
