#include "suites/distributed/cases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "harness/results/text.hpp"

namespace sparsemark::detail {
namespace {

int ranks_of(const Row& row) { return std::stoi(row.parameters.at("ranks")); }

struct Network {
  double latency = 0;
  double seconds_a_byte = 0;
  double seconds_a_level = 0;  ///< of a sum's tree
};

std::optional<Network> network_of(const Rows& probes, int ranks) {
  Network network;
  const Row* large = nullptr;
  for (const Row* row : probes) {
    if (row->kernel == "reduction") {
      network.seconds_a_level = row->seconds() / std::ceil(std::log2(ranks));
    } else if (row->size == 1) {
      network.latency = row->seconds();
    } else {
      large = row;
    }
  }
  if (large == nullptr || network.latency == 0 || network.seconds_a_level == 0) return std::nullopt;
  network.seconds_a_byte = large->seconds() / large->work.moved_bytes;
  return network;
}

/// The kernels' time shrinks with the part. Messages cost what they cost here, and none is hidden.
void add_model(Row& row, const Network& network) {
  Series& series = row.trace.series;
  const int sums = row.variant == "single-reduction" ? 1 : 2;
  for (std::size_t i = 0; i < series.at("model_ranks").size(); ++i) {
    const auto at = [&](const char* name) { return series.at(name)[i]; };
    const double compute = row.counters.at("compute_seconds") * ranks_of(row) / at("model_ranks");
    const double halo = at("model_neighbours") * network.latency + 8 * at("model_halo_values") * network.seconds_a_byte;
    const double reduction = sums * network.seconds_a_level * std::log2(at("model_ranks"));
    series["model_seconds"].push_back(compute + halo + reduction);
  }
}

std::string strong_text(const Row& fewest, const Row& most) {
  const double gain = fewest.seconds() / most.seconds();
  const double whole =
      most.counters.at("compute_seconds") + most.counters.at("halo_seconds") + most.counters.at("reduction_seconds");
  return fmt::format(
      "A CG iteration on {} ranks is {:.2f}x as fast as on {}, an efficiency of {:.0f}%. The halo takes {:.0f}% of it "
      "and the sums {:.0f}%, waiting included.",
      ranks_of(most), gain, ranks_of(fewest), 100 * gain * ranks_of(fewest) / ranks_of(most),
      100 * most.counters.at("halo_seconds") / whole, 100 * most.counters.at("reduction_seconds") / whole);
}

std::string weak_text(const Row& fewest, const Row& most) {
  const auto rate = [](const Row& row) { return 1.0 * row.facts.value().entries / ranks_of(row) / row.seconds(); };
  return fmt::format(" With the matrix in proportion, a rank keeps {:.0f}% of the rate that it has among {}.",
                     100 * rate(most) / rate(fewest), ranks_of(fewest));
}

std::string model_text(const Row& row) {
  const Series& series = row.trace.series;
  return fmt::format(" A model, not a measurement: {} on {:.0f} ranks, if all links were like those here.",
                     duration_text(series.at("model_seconds").back()), series.at("model_ranks").back());
}

}  // namespace

void conclude_distributed(const Review& review) {
  auto by_matrix = review.by_matrix();
  // Ranks that share a device take turns, which says nothing of ranks that would not.
  const bool shared = review.context.platform.placement.value_or(RankPlacement()).shared_devices;
  const std::optional<Network> network = network_of(by_matrix[""], review.context.ranks.value_or(1));
  by_matrix.erase("");
  std::map<std::string, std::map<int, const Row*>> strong;
  std::map<std::string, std::map<int, const Row*>> weak;
  for (const auto& [matrix, rows] : by_matrix) {
    for (Row* row : rows) {
      const std::string weak_of = row->parameters.value_or_empty("weak_of");
      if (network && !shared && weak_of.empty() && !row->trace.series.empty()) add_model(*row, *network);
      if (row->kernel != "cg" || row->variant != "tuned") continue;
      (weak_of.empty() ? strong[matrix] : weak[weak_of])[ranks_of(*row)] = row;
    }
  }
  for (const auto& [matrix, rows] : strong) {
    const Row& most = *rows.rbegin()->second;
    std::string text = rows.size() > 1 ? strong_text(*rows.begin()->second, most) : "";
    if (weak.count(matrix) > 0) text += weak_text(*weak[matrix].begin()->second, most);
    if (most.trace.series.find("model_seconds") != nullptr) text += model_text(most);
    if (!text.empty()) review.say(matrix, text.substr(text.find_first_not_of(' ')));
  }
}

}  // namespace sparsemark::detail
