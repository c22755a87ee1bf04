#include "harness/machine.hpp"
#include "harness/results/result.hpp"

namespace sparsemark::detail {
namespace {

struct Best {
  double rate = 0;
  std::string kernel;
};

/// The best rate at any working set of at least `bytes`. So a nearer level is never given a lower roof.
Best best_from(const std::map<double, Best>& curve, double bytes) {
  Best best;
  for (auto point = curve.lower_bound(bytes); point != curve.end(); ++point) {
    if (point->second.rate > best.rate) best = point->second;
  }
  return best;
}

/// The least working set that shows a cache's own rate. One just past the nearer level is still served mostly by that.
/// A cache that is not much larger than the nearer one is measured at the largest size that it holds.
double well_inside(const std::map<double, Best>& curve, double nearer_bytes, double capacity) {
  double bytes = nearer_bytes + 1;
  for (auto point = curve.upper_bound(nearer_bytes); point != curve.upper_bound(capacity); ++point) {
    bytes = point->first;
    if (bytes >= past_cache_factor * nearer_bytes) break;
  }
  return bytes;
}

}  // namespace

std::optional<Ceilings> derive_ceilings(const std::vector<Row>& rows, const WorkerThreads& threads) {
  Ceilings ceilings;
  ceilings.host_threads = threads.host_threads;
  std::map<double, Best> curve;
  for (const Row& row : rows) {
    if (!row.ok() || !row.is_probe() || row.host_threads != threads.host_threads) continue;
    const double fastest = row.quantile(0);
    const double rate = row.work.moved_bytes / fastest;
    if (row.kernel == "flops") {
      ceilings.flops_per_second = row.work.flops / fastest;
    } else if (row.kernel == "float-flops") {
      ceilings.float_flops_per_second = row.work.flops / fastest;
    } else if (row.kernel == "host-bandwidth") {
      ceilings.host_bytes_per_second = rate;
    } else if (row.kernel == "launch") {
      ceilings.launch_seconds[row.variant] = fastest;
    } else if (row.kernel == "upload" || row.kernel == "download") {
      ceilings.link_bytes_per_second[row.kernel][row.variant] = rate;
    } else if (Best& best = curve[row.size.value()]; rate > best.rate) {
      best = {rate, row.variant};
    }
  }

  std::int64_t nearer_bytes = 0;
  for (const Cache& cache : threads.usable_caches) {
    const Best best = best_from(curve, well_inside(curve, nearer_bytes, cache.bytes));
    ceilings.roofs.push_back({cache.level, cache.bytes, best.rate, best.kernel});
    nearer_bytes = cache.bytes;
  }
  const Best memory = best_from(curve, past_cache_bytes(nearer_bytes));
  if (memory.rate == 0) return std::nullopt;
  ceilings.roofs.push_back({"memory", {}, memory.rate, memory.kernel});
  for (const auto& [bytes, best] : curve) ceilings.curve.push_back({bytes, best.rate});
  return ceilings;
}

void place_under_roof(Row& row, const Ceilings& ceilings, bool cold) {
  const double working_set = row.work.working_set_bytes;
  if (working_set == 0) return;
  const auto& roofs = ceilings.roofs;
  const auto holds = [&](const Ceilings::Roof& roof, double factor) {
    return !cold && working_set <= factor * roof.capacity_bytes.value_or(0);
  };
  const auto& roof = *std::find_if(roofs.begin(), roofs.end() - 1, [&](const auto& level) { return holds(level, 1); });
  const double share = row.work.moved_bytes / row.seconds() / roof.bytes_per_second;
  const bool in_float = row.parameters.value_or_empty("precision") == "float";
  const std::optional<double> peak = in_float ? ceilings.float_flops_per_second : ceilings.flops_per_second;
  const double of_compute = peak ? row.work.flops / row.seconds() / *peak : 0;

  Standing& standing = row.standing;
  standing.memory_level = roof.level;
  standing.roof_share = share;
  if (of_compute > share) standing.compute_share = of_compute;
  if (std::max(share, of_compute) <= 1) return;
  if (standing.compute_share) {
    standing.roof_note = row.peer ? "the library may use matrix units, which the compute roof leaves out"
                                  : "other load or a lower clock lowered the compute roof";
  } else if (roofs.size() == 1 && !cold && working_set < past_cache_bytes(0)) {
    standing.roof_note = "the system reports no cache sizes, and the working set may fit in a cache";
  } else if (roofs.size() > 1 && holds(roofs[roofs.size() - 2], past_cache_factor)) {
    standing.roof_note = "part of the working set stays in a nearer cache";
  } else if (row.peer) {
    standing.roof_note = "the library may move fewer bytes than we count for it, or other load lowered the roof";
  } else {
    standing.roof_note = "vectors stay in cache between passes, or other load lowered the roof";
  }
}

}  // namespace sparsemark::detail
