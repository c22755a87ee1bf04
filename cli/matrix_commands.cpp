// The commands that handle a matrix and run no kernel: inspect, convert and fetch.

#include <fmt/format.h>
#include <filesystem>

#include "cli/options.hpp"
#include "harness/format/json.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "matrices/collection.hpp"
#include "matrices/describe.hpp"
#include "matrices/errors.hpp"
#include "matrices/matrix_file.hpp"
#include "matrices/read/byte_source.hpp"
#include "matrices/reorder.hpp"
#include "matrices/spec.hpp"
#include "operations/spmv/operation.hpp"

namespace sparsemark::detail {

namespace {

struct Summary : MatrixDescription {
  std::string matrix;
  bool tiled;
  std::string reorder;
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t entries;
  std::string fingerprint;
  std::string tuned;
  std::string tuned_because;
  SPARSEMARK_FIELDS(matrix, tiled, reorder, rows, cols, entries, shortest_row, median_row, mean_row, longest_row,
                    empty_rows, explicit_zeros, bandwidth, pattern_symmetry, value_symmetry, norm_ax, fingerprint,
                    tuned, tuned_because)
};

std::int64_t device_threads() {
  unbind_self();
  if (!device::is_gpu()) return default_threads();
  try {
    const GpuDescription gpu = device::describe();
    return std::int64_t{gpu.multiprocessors} * gpu.threads_per_multiprocessor;
  } catch (const device::Unavailable&) {
    std::fputs("sparsemark: there is no GPU here; tuned's choice is for one of 132 multiprocessors\n", stderr);
    return 132 * 2048;
  }
}

HostMatrix load(const InspectOptions& options) {
  HostMatrix a = load_matrix(options.spec);
  try {
    if (options.reorder == "rcm") a = permuted(a, reverse_cuthill_mckee(a));
  } catch (const UnsupportedInput& error) {
    throw InputError(options.spec + ": " + error.what());
  }
  return a;
}

}  // namespace

int inspect_command(const InspectOptions& options) {
  const HostMatrix a = load(options);
  const MatrixDescription description = describe(a);
  const auto [choice, reason] = tuned_choice(a, device_threads());
  const Summary summary{description, options.spec, is_tiled(options.spec), options.reorder, a.rows,
                        a.cols,      a.entries(),  fingerprint(a),         choice,          reason};
  if (options.json) {
    fmt::print("{}\n", to_text(summary, 2));
    return 0;
  }
  for_each_field(summary, [](const std::string& name, const auto& value) {
    if constexpr (std::is_same_v<decltype(value), const std::string&>) {
      fmt::print("{:<17} {}\n", name, printable(value));
    } else {
      fmt::print("{:<17} {}\n", name, to_text(value));
    }
  });
  return 0;
}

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

int fetch_command(const std::vector<std::string>& specs) {
  int status = 0;
  for (const std::string& spec : specs) {
    for (const std::string& member : expand_spec(spec, SetValues::unsymmetric)) {
      try {
        const std::vector<FetchedMatrix> fetched = fetch_spec(member);
        if (fetched.empty()) fmt::print(stderr, "sparsemark: {}: needs no download\n", printable(member));
        for (const FetchedMatrix& matrix : fetched)
          fmt::print("{}  {}  {}\n", matrix.name, matrix.sha256, printable(matrix.path));
      } catch (const InputError& error) {
        fmt::print(stderr, "sparsemark: {}\n", printable(error.what()));
        if (dynamic_cast<const UnsupportedInput*>(&error) == nullptr) status = 2;
      }
    }
  }
  return status;
}

}  // namespace sparsemark::detail
