#include "suites/residency/job.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "harness/results/text.hpp"

namespace sparsemark::detail {
namespace {

/// What a job costs whatever its length. The host is charged nothing, since a user's data is already there.
double fixed_seconds(const Row& row) {
  const double last_download = row.variant == "resident" ? row.counters.at("to_host_seconds") : 0;
  return row.counters.at("allocation_seconds") + row.counters.at("upload_seconds") + last_download;
}

void add_payback(Row& row, const Rows& rows) {
  const Row* host = fastest(rows, [&](const Row& other) {
    return other.variant == "host" && other.kernel == row.kernel && other.host_threads == row.host_threads;
  });
  if (host == nullptr || row.seconds() >= host->seconds()) return;
  const double iterations = fixed_seconds(row) / (host->seconds() - row.seconds());
  row.figures["payback_iterations"] = std::max(1.0, std::ceil(iterations));
}

/// Each mode at its best.
std::string answer(const Rows& rows) {
  const bool cg = fastest(rows, [](const Row& row) { return row.kernel == "cg"; }) != nullptr;
  const auto best = [&](const char* mode) {
    return fastest(rows, [&](const Row& row) { return row.variant == mode && (row.kernel == "cg") == cg; });
  };
  std::string text = cg ? "At best a CG iteration takes" : "At best a product takes";
  const char* separator = " ";
  for (const char* mode : {"host", "offload-all", "offload-spmv", "resident"}) {
    if (best(mode) == nullptr) continue;
    text += fmt::format("{}{} as {}", std::exchange(separator, ", "), duration_text(best(mode)->seconds()), mode);
    if (best(mode)->parameters.value_or_empty("team_size") == "tuned") text += " (tuned)";
  }
  const Row* host = best("host");
  const Row* resident = fastest(rows, [&](const Row& row) {
    return host != nullptr && row.variant == "resident" && row.kernel == host->kernel &&
           row.host_threads == host->host_threads;
  });
  if (resident != nullptr && resident->figures.find("payback_iterations") != nullptr) {
    text += fmt::format("; resident overtakes the host at {} {:.0f}", cg ? "iteration" : "product",
                        resident->figures.at("payback_iterations"));
  } else if (resident != nullptr) {
    text += "; resident never overtakes the host";
  }
  const bool no_device =
      fastest(rows, [](const Row& row) { return row.parameters.find("link") != nullptr; }) != nullptr;
  return text + (no_device ? ". This build has no device: the link is a copy between host buffers." : ".");
}

}  // namespace

void conclude_residency(const Review& review) {
  for (const auto& [matrix, rows] : review.by_matrix()) {
    for (Row* row : rows) add_payback(*row, rows);
    review.say(matrix, answer(rows));
  }
}

}  // namespace sparsemark::detail
