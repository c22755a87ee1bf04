#include "suites/dense/options.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <regex>

#include "harness/device/device.hpp"
#include "harness/results/text.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

using Extents = std::array<std::int64_t, 3>;

/// Each named once. If `cubes`, one number stands for three.
std::vector<Extents> extents_of(const GivenOption& option, bool cubes, const char* form) {
  std::vector<Extents> all;
  for (const std::string& item : option.items()) {
    std::vector<std::string> words = split_at(item, 'x');
    if (cubes && words.size() == 1) words.assign(3, item);
    if (words.size() != 3) option.refuse(fmt::format("give {}, with commas between several", form));
    Extents extents{};
    for (std::size_t i = 0; i < extents.size(); ++i) {
      extents[i] = parse_whole(words[i]).value_or(0);
      if (extents[i] < 1 || extents[i] > max_dimension)
        option.refuse(why_not_whole("size", words[i], 1, max_dimension));
    }
    if (std::find(all.begin(), all.end(), extents) == all.end()) all.push_back(extents);
  }
  return all;
}

/// K, M, G and T are powers of 1024, as they are to Slurm, unless a B follows without an i.
double bytes_of(const GivenOption& option) {
  const std::string& text = option.text();
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const std::string unit(trimmed(text.substr(unit_start)));
  const std::optional<double> number = parse_real(text.substr(0, unit_start));
  std::smatch parts;
  if (!number || unit.size() > 3 || !std::regex_match(unit, parts, std::regex("b?|([kmgt])(b|ib)?"))) {
    option.refuse("give a size such as 512MiB or 2GB");
  }
  const int power = parts[1].matched ? static_cast<int>(std::string("kmgt").find(parts.str(1))) + 1 : 0;
  const double bytes = std::floor(*number * std::pow(parts[2] == "b" ? 1000 : 1024, power));
  if (bytes < 1024 || bytes > 0x1p60) option.refuse("it must lie between 1 KiB and 1 EiB; a bare number is in bytes");
  return bytes;
}

std::vector<double> weights_of(const GivenOption& option) {
  std::vector<double> weights;
  for (const std::string& item : option.items()) {
    weights.push_back(parse_real(item).value_or(-1));
    if (weights.back() < 0 || weights.back() > 1e15) option.refuse("give a weight from 0 to 1e15 for each rank");
  }
  if (option && *std::max_element(weights.begin(), weights.end()) == 0) option.refuse("some weight must be above 0");
  return weights;
}

std::vector<std::int64_t> default_sides(const Settings& settings) {
  if (device::is_gpu()) {
    if (settings.full()) return {256, 512, 1024, 2048, 4096, 8192};
    return {1024, 4096};
  }
  if (settings.full()) return {128, 256, 512, 1024, 2048};
  return {256, 1024};
}

}  // namespace

DenseOptions::DenseOptions(const Settings& settings) : shares(weights_of(GivenOption(settings, "shares"))) {
  for (const auto& [m, n, k] : extents_of(GivenOption(settings, "gemm"), true, "N or MxNxK"))
    products.push_back({m, n, k});
  for (const auto& [count, rows, cols] : extents_of(GivenOption(settings, "batch"), false, "COUNTxROWSxCOLS")) {
    batches.push_back({count, rows, cols});
  }
  if (const GivenOption cap{settings, "device-memory"}) device_bytes = bytes_of(cap);

  default_sizes = products.empty() && batches.empty();
  if (!default_sizes) return;
  for (const std::int64_t side : default_sides(settings)) products.push_back({side, side, side});
  const std::int64_t count = device::is_gpu() ? 64 : 16;
  batches.push_back({count, 1024, 1024});
  if (settings.full()) batches.push_back({256 * count, 64, 64});
}

std::vector<SuiteOption> dense_options() {
  return {{"gemm", "N|MxNxK,...", "Sizes of the products: C is M by N, and A has K columns"},
          {"batch", "COUNTxROWSxCOLS,...", "Sizes of the batches of arrays"},
          {"device-memory", "BYTES", "The most that a case may hold on a device, such as 512MiB"},
          {"shares", "WEIGHT,...", "A weight for each rank's rows in a further split product"}};
}

std::string size_text(const GemmSize& size) { return fmt::format("{}x{}x{}", size.m, size.n, size.k); }

std::string size_text(const Batch& batch) { return fmt::format("{} of {}x{}", batch.count, batch.rows, batch.cols); }

std::string bytes_text(double bytes) {
  const int power = std::clamp(static_cast<int>(std::log2(std::max(bytes, 1.0)) / 10), 1, 4);
  return fmt::format("{} {}iB", three_digits(bytes / std::pow(1024, power)), "KMGT"[power - 1]);
}

}  // namespace sparsemark::detail
