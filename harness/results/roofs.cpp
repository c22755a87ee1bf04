#include "harness/results/roofs.hpp"

#include <algorithm>
#include <map>

#include "harness/machine.hpp"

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

/// 0 if the compute roof was not measured in the case's precision.
double compute_share(const Measured& one, const Json& ceilings) {
  const bool in_float = one.record.value(Json::json_pointer("/parameters/precision"), "") == "float";
  const char* roof = in_float ? "float_flops_per_second" : "flops_per_second";
  return ceilings.contains(roof) ? one.number("flops") / one.median() / ceilings[roof].get<double>() : 0;
}

}  // namespace

Json derive_ceilings(const std::vector<Measured>& cases, int threads, const Json& usable_caches) {
  Json ceilings = {{"host_threads", threads}, {"roofs", Json::array()}};
  std::map<double, Best> curve;
  for (const Measured& one : cases) {
    if (!one.ok() || one.text("suite") != "ceilings" || one.threads() != threads) continue;
    const std::string kernel = one.text("kernel");
    const double fastest = one.quantile(0);
    const double rate = one.number("moved_bytes") / fastest;
    if (kernel == "flops") {
      ceilings["flops_per_second"] = one.number("flops") / fastest;
    } else if (kernel == "float-flops") {
      ceilings["float_flops_per_second"] = one.number("flops") / fastest;
    } else if (kernel == "host-bandwidth") {
      ceilings["host_bytes_per_second"] = rate;
    } else if (kernel == "launch") {
      ceilings["launch_seconds"][one.text("variant")] = fastest;
    } else if (kernel == "upload" || kernel == "download") {
      ceilings["link_bytes_per_second"][kernel][one.text("variant")] = rate;
    } else if (Best& best = curve[one.number("size")]; rate > best.rate) {
      best = {rate, one.text("variant")};
    }
  }

  std::int64_t nearer_bytes = 0;
  const auto add_roof = [&](const Json& level, const Json& capacity, const Best& best) {
    ceilings["roofs"].push_back(
        {{"level", level}, {"capacity_bytes", capacity}, {"bytes_per_second", best.rate}, {"kernel", best.kernel}});
  };
  for (const Json& cache : usable_caches) {
    const std::int64_t capacity = cache.at("bytes");
    add_roof(cache.at("level"), capacity, best_from(curve, well_inside(curve, nearer_bytes, capacity)));
    nearer_bytes = capacity;
  }
  const Best memory = best_from(curve, past_cache_bytes(nearer_bytes));
  if (memory.rate == 0) return nullptr;
  add_roof("memory", nullptr, memory);
  for (const auto& [bytes, best] : curve) {
    ceilings["curve"].push_back({{"working_set_bytes", bytes}, {"bytes_per_second", best.rate}});
  }
  return ceilings;
}

Json place_under_roof(const Measured& one, const Json& ceilings, bool cold) {
  const double working_set = one.number("working_set_bytes");
  if (ceilings.is_null() || working_set == 0 || one.text("suite") == "ceilings") return Json::object();
  const Json& roofs = ceilings.at("roofs");
  const auto holds = [&](const Json& roof, double factor) {
    return !cold && !roof.at("capacity_bytes").is_null() &&
           working_set <= factor * roof["capacity_bytes"].get<double>();
  };
  const Json& roof = *std::find_if(roofs.begin(), roofs.end() - 1, [&](const Json& level) { return holds(level, 1); });
  const double share = one.number("moved_bytes") / one.median() / roof.at("bytes_per_second").get<double>();

  Json fields = {{"memory_level", roof.at("level")}, {"roof_share", share}};
  if (const double of_compute = compute_share(one, ceilings); of_compute > share) {
    fields["compute_share"] = of_compute;
    if (of_compute <= 1) return fields;
    fields["roof_note"] = one.record.at("peer") ? "the library may use matrix units, which the compute roof leaves out"
                                                : "other load or a lower clock lowered the compute roof";
    return fields;
  }
  if (share <= 1) return fields;
  const bool near_cache = roofs.size() > 1 && holds(roofs[roofs.size() - 2], past_cache_factor);
  if (roofs.size() == 1 && !cold && working_set < past_cache_bytes(0)) {
    fields["roof_note"] = "the system reports no cache sizes, and the working set may fit in a cache";
  } else if (near_cache) {
    fields["roof_note"] = "part of the working set stays in a nearer cache";
  } else if (one.record.at("peer")) {
    fields["roof_note"] = "the library may move fewer bytes than we count for it, or other load lowered the roof";
  } else {
    fields["roof_note"] = "vectors stay in cache between passes, or other load lowered the roof";
  }
  return fields;
}

}  // namespace sparsemark::detail
