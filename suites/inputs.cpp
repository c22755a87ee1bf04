#include "suites/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <set>

#include "harness/precision.hpp"
#include "matrices/collection.hpp"
#include "matrices/describe.hpp"
#include "matrices/errors.hpp"
#include "matrices/reorder.hpp"
#include "matrices/sparsity_plot.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

GivenOption::GivenOption(const Settings& settings, const std::string& name) {
  const std::string* given = settings.suite_options.find(name);
  if (given == nullptr) return;
  text_ = lower_case(trimmed(*given));
  const auto place = settings.study_places.find(name);
  as_given_ =
      fmt::format("{}--{} {}", place == settings.study_places.end() ? "" : place->second, name, excerpt(*given));
}

std::vector<std::string> GivenOption::items() const {
  return text_ ? split_at(*text_, ',') : std::vector<std::string>();
}

int GivenOption::whole(std::string_view word, int least, int most) const {
  const auto number = parse_whole(word);
  if (!number || *number < least || *number > most) {
    refuse(fmt::format("give a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*number);
}

std::size_t GivenOption::place_in(const std::vector<std::string>& choices) const {
  const auto place = std::find(choices.begin(), choices.end(), text());
  if (place == choices.end()) refuse(fmt::format("give one of {}", fmt::join(choices, ", ")));
  return place - choices.begin();
}

void GivenOption::refuse(const std::string& cause) const { throw InputError(as_given_ + ": " + cause); }

namespace {

void round_to_float(HostMatrix& matrix) {
  const auto overflows = [](double value) { return std::abs(value) > FLT_MAX; };
  const auto found = std::find_if(matrix.values.begin(), matrix.values.end(), overflows);
  if (found != matrix.values.end()) {
    const std::int64_t j = found - matrix.values.begin();
    const auto row_from_1 = std::upper_bound(matrix.offsets.begin(), matrix.offsets.end(), j) - matrix.offsets.begin();
    throw UnsupportedInput(
        fmt::format("the value {} in row {}, column {} overflows float", *found, row_from_1, matrix.columns[j] + 1));
  }
  matrix.values = rounded<float>(std::move(matrix.values));
}

}  // namespace

std::vector<std::string> matrices_of(const Settings& settings, const std::vector<std::string>& defaults,
                                     SetValues values) {
  std::vector<std::string> specs;
  std::set<std::string> seen;
  for (const std::string& spec : settings.matrices.empty() ? defaults : settings.matrices) {
    for (const std::string& member : expand_spec(spec, values)) {
      if (seen.insert(member).second) specs.push_back(member);
    }
  }
  return specs;
}

HostMatrix load_as_measured(const std::string& spec, const Settings& settings) {
  HostMatrix matrix = load_matrix(spec);
  if (settings.rcm()) matrix = permuted(matrix, reverse_cuthill_mckee(matrix));
  if (settings.in_float()) round_to_float(matrix);
  return matrix;
}

MatrixFacts facts_of(const std::string& spec, const HostMatrix& matrix) {
  MatrixFacts facts{matrix.rows, matrix.cols, matrix.entries(), fingerprint(matrix), is_tiled(spec)};
  if (const std::string sha256 = collection_sha256(spec); !sha256.empty()) facts.sha256 = sha256;
  facts.plot = SparsityPlot{thumbnail(matrix), {}};
  for (const LengthBin& bin : row_length_bins(matrix)) facts.plot->row_lengths.push_back({bin.from, bin.to, bin.rows});
  return facts;
}

}  // namespace sparsemark::detail
