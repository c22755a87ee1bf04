#include "harness/machine.hpp"

#include <hwloc.h>
#include <omp.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "harness/device/device.hpp"

namespace sparsemark::detail {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap empty_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

hwloc_topology_t topology() {
  static const std::shared_ptr<hwloc_topology> loaded = [] {
    hwloc_topology_t fresh = nullptr;
    if (hwloc_topology_init(&fresh) != 0 || hwloc_topology_load(fresh) != 0) {
      throw std::runtime_error("hwloc cannot describe this machine");
    }
    return std::shared_ptr<hwloc_topology>(fresh, hwloc_topology_destroy);
  }();
  return loaded.get();
}

/// The objects of one type, or those of them that serve any processor of `within`.
std::vector<hwloc_obj_t> objects(hwloc_obj_type_t type, hwloc_const_bitmap_t within = nullptr) {
  std::vector<hwloc_obj_t> found;
  for (hwloc_obj_t at = nullptr; (at = hwloc_get_next_obj_by_type(topology(), type, at)) != nullptr;) {
    if (within == nullptr || hwloc_bitmap_intersects(at->cpuset, within) != 0) found.push_back(at);
  }
  return found;
}

std::string as_list(hwloc_const_bitmap_t set) {
  std::string text(hwloc_bitmap_list_snprintf(nullptr, 0, set), '\0');
  hwloc_bitmap_list_snprintf(text.data(), text.size() + 1, set);
  return text;
}

Bitmap own_binding() {
  Bitmap set = empty_bitmap();
  hwloc_get_cpubind(topology(), set.get(), HWLOC_CPUBIND_THREAD);
  return set;
}

std::string first_line(const char* path) {
  std::string line;
  return std::getline(std::ifstream(path), line) ? line : "unknown";
}

std::string cpu_model() {
  for (hwloc_obj_t package : objects(HWLOC_OBJ_PACKAGE)) {
    if (const char* model = hwloc_obj_get_info_by_name(package, "CPUModel")) return model;
  }
  return "unknown";
}

std::vector<Host::CoreType> core_types() {
  std::vector<Host::CoreType> types;
  const Bitmap set = empty_bitmap();
  for (int kind = 0; kind < hwloc_cpukinds_get_nr(topology(), 0); ++kind) {
    int efficiency = 0;
    hwloc_cpukinds_get_info(topology(), kind, set.get(), &efficiency, nullptr, nullptr, 0);
    types.push_back({as_list(set.get()), efficiency});
  }
  if (types.empty()) {
    types.push_back({as_list(hwloc_topology_get_topology_cpuset(topology())), 0});
  }
  return types;
}

/// One entry for each distinct kind of cache.
std::vector<Host::CacheKind> caches() {
  std::vector<Host::CacheKind> kinds;
  for (const auto type : {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE}) {
    for (hwloc_obj_t cache : objects(type)) {
      const auto& attributes = cache->attr->cache;
      const Host::CacheKind kind{attributes.type == HWLOC_OBJ_CACHE_DATA ? "Data" : "Unified", attributes.depth,
                                 attributes.size, hwloc_bitmap_weight(cache->cpuset)};
      const auto is_same = [&](const Host::CacheKind& other) { return other.fields() == kind.fields(); };
      if (std::none_of(kinds.begin(), kinds.end(), is_same)) kinds.push_back(kind);
    }
  }
  return kinds;
}

std::int64_t total_bytes(const std::vector<hwloc_obj_t>& caches) {
  std::int64_t bytes = 0;
  for (hwloc_obj_t cache : caches) bytes += static_cast<std::int64_t>(cache->attr->cache.size);
  return bytes;
}

}  // namespace

std::vector<Cache> host_caches(const std::vector<std::string>& threads) {
  const Bitmap used = empty_bitmap();
  const Bitmap one = empty_bitmap();
  for (const std::string& list : threads) {
    hwloc_bitmap_list_sscanf(one.get(), list.c_str());
    hwloc_bitmap_or(used.get(), used.get(), one.get());
  }
  std::vector<Cache> levels;
  for (const auto& [type, name] : {std::pair{HWLOC_OBJ_L2CACHE, "L2"}, std::pair{HWLOC_OBJ_L3CACHE, "L3"}}) {
    std::vector<hwloc_obj_t> reached = objects(type, used.get());
    reached.resize(std::min(reached.size(), threads.size()));  // An unbound thread is still in one place at a time.
    const std::int64_t bytes = total_bytes(reached);
    if (bytes > (levels.empty() ? 0 : levels.back().bytes)) levels.push_back({name, bytes});
  }
  return levels;
}

Host describe_host() {
  std::vector<Host::Node> numa;
  for (hwloc_obj_t node : objects(HWLOC_OBJ_NUMANODE))
    numa.push_back({as_list(node->cpuset), node->attr->numanode.local_memory});
  return {cpu_model(),
          objects(HWLOC_OBJ_PU).size(),
          objects(HWLOC_OBJ_CORE).size(),
          objects(HWLOC_OBJ_PACKAGE).size(),
          core_types(),
          caches(),
          numa,
          first_line("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
          first_line("/sys/kernel/mm/transparent_hugepage/enabled")};
}

int usable_cores() { return std::max<int>(1, objects(HWLOC_OBJ_CORE, own_binding().get()).size()); }

std::vector<std::string> usable_core_processors() {
  const Bitmap own = own_binding();
  const Bitmap both = empty_bitmap();
  std::vector<std::string> lists;
  for (hwloc_obj_t core : objects(HWLOC_OBJ_CORE, own.get())) {
    hwloc_bitmap_and(both.get(), core->cpuset, own.get());
    lists.push_back(as_list(both.get()));
  }
  return lists;
}

std::string own_processors() { return as_list(own_binding().get()); }

void bind_self(const std::string& processors) {
  const Bitmap set = empty_bitmap();
  hwloc_bitmap_list_sscanf(set.get(), processors.c_str());
  hwloc_set_cpubind(topology(), set.get(), HWLOC_CPUBIND_THREAD);
}

std::int64_t host_cache_bytes() {
  return std::max(total_bytes(objects(HWLOC_OBJ_L2CACHE)), total_bytes(objects(HWLOC_OBJ_L3CACHE)));
}

const std::vector<std::string>& thread_affinity() {
  static std::vector<std::string> lists;
  if (!lists.empty()) return lists;
  topology();
  lists.resize(omp_get_max_threads());
#pragma omp parallel
  lists[omp_get_thread_num()] = own_processors();
  return lists;
}

const std::vector<Cache>& usable_caches() {
  static const auto levels = []() -> std::vector<Cache> {
    if (!device::is_gpu()) return host_caches(thread_affinity());
    const GpuCaches gpu = device::describe().caches;
    if (gpu.l3_bytes > gpu.l2_bytes) return {{"L2", gpu.l2_bytes}, {"L3", gpu.l3_bytes}};
    return {{"L2", gpu.l2_bytes}};
  }();
  return levels;
}

std::int64_t past_cache_bytes() { return past_cache_bytes(usable_caches().empty() ? 0 : usable_caches().back().bytes); }

}  // namespace sparsemark::detail
