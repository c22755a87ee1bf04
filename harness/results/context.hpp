#pragma once
// The circumstances of a run: the build, the machine and its roofs. docs/results.md describes the fields.

#include <map>

#include "harness/results/record.hpp"
#include "harness/settings.hpp"

namespace sparsemark::detail {

struct Host {
  using Flat = void;
  struct CoreType {
    std::string cpus;
    int performance_rank = 0;
    SPARSEMARK_FIELDS(cpus, performance_rank)
  };
  /// In Google Benchmark's form.
  struct CacheKind {
    std::string type;
    unsigned level = 0;
    std::uint64_t size = 0;
    int num_sharing = 0;
    SPARSEMARK_FIELDS(type, level, size, num_sharing)
  };
  struct Node {
    std::string cpus;
    std::uint64_t memory_bytes = 0;
    SPARSEMARK_FIELDS(cpus, memory_bytes)
  };

  std::string cpu;
  std::size_t num_cpus = 0;
  std::size_t cores = 0;
  std::size_t sockets = 0;
  std::vector<CoreType> core_types;
  std::vector<CacheKind> caches;
  std::vector<Node> numa_nodes;
  std::string governor;
  std::string huge_pages;
  SPARSEMARK_FIELDS(cpu, num_cpus, cores, sockets, core_types, caches, numa_nodes, governor, huge_pages)
};

struct Gpu {
  std::string name;
  std::string driver;
  std::int64_t memory_bytes = 0;
  std::int64_t cache_bytes = 0;
  int multiprocessors = 0;
  SPARSEMARK_FIELDS(name, driver, memory_bytes, cache_bytes, multiprocessors)
};

struct Cache {
  std::string level;
  std::int64_t bytes = 0;
  SPARSEMARK_FIELDS(level, bytes)
};

struct RankPlacement {
  struct Rank {
    int node = 0;
    int local_rank = 0;
    int device = 0;
    std::string device_name;
    int ranks_on_device = 0;
    std::vector<std::string> affinity;
    std::optional<std::string> device_address{};
    SPARSEMARK_FIELDS(node, local_rank, device, device_name, ranks_on_device, affinity, device_address)
  };

  std::string mpi;
  int nodes = 0;
  int devices = 0;
  bool shared_devices = false;
  std::string buffers;
  std::vector<Rank> ranks;
  SPARSEMARK_FIELDS(mpi, nodes, devices, shared_devices, buffers, ranks)
};

/// The threads of the workers at one thread count.
struct WorkerThreads {
  int host_threads = 0;
  std::vector<std::string> affinity;
  std::string omp_proc_bind;
  std::string omp_places;
  std::vector<Cache> usable_caches;
  std::optional<std::string> gpu_address{};
  SPARSEMARK_FIELDS(host_threads, affinity, omp_proc_bind, omp_places, usable_caches, gpu_address)
};

/// What only a process that has started the device can tell. It is the same for every worker of a run.
struct Platform {
  using Flat = void;
  Nullable<Gpu> gpu;
  std::map<std::string, std::string> peers;
  std::optional<RankPlacement> placement;
  SPARSEMARK_FIELDS(gpu, peers, placement)
};

struct Ceilings {
  struct Roof {
    std::string level;
    Nullable<std::int64_t> capacity_bytes;
    double bytes_per_second = 0;
    std::string kernel;
    SPARSEMARK_FIELDS(level, capacity_bytes, bytes_per_second, kernel)
  };
  struct Point {
    double working_set_bytes = 0;
    double bytes_per_second = 0;
    SPARSEMARK_FIELDS(working_set_bytes, bytes_per_second)
  };

  int host_threads = 0;
  std::vector<Roof> roofs;
  std::optional<double> flops_per_second;
  std::optional<double> float_flops_per_second;
  std::optional<double> host_bytes_per_second;
  Counters launch_seconds;
  Named<Counters> link_bytes_per_second;
  std::vector<Point> curve;
  SPARSEMARK_FIELDS(host_threads, roofs, flops_per_second, float_flops_per_second, host_bytes_per_second,
                    launch_seconds, link_bytes_per_second, curve)
};

struct Finding {
  std::string suite;
  std::string matrix;
  std::string text;
  SPARSEMARK_FIELDS(suite, matrix, text)
};

/// The members from `complete` on are filled in as the run goes.
struct Context {
  int sparsemark_format = 1;
  std::string sparsemark_version;
  std::string commit;
  std::optional<std::string> sparsemark_commit;
  std::optional<std::string> label;
  std::string date;
  std::string executable = "sparsemark";
  std::vector<std::string> command;
  Settings settings;
  std::string backend;
  std::string build_type;
  std::string compiler;
  std::string flags;
  std::string kokkos;
  std::vector<double> load_avg;
  Host host;
  std::optional<int> ranks;
  std::string inputs_hash;

  bool complete = false;
  Platform platform;
  std::vector<WorkerThreads> workers;
  std::vector<Ceilings> ceilings;
  std::vector<std::string> warnings;
  std::map<std::string, SparsityPlot> matrices;  ///< by fingerprint
  std::string machine;
  std::vector<Finding> findings;
  SPARSEMARK_FIELDS(sparsemark_format, sparsemark_version, commit, sparsemark_commit, label, date, executable, command,
                    settings, backend, build_type, compiler, flags, kokkos, load_avg, host, ranks, inputs_hash,
                    complete, platform, workers, ceilings, warnings, matrices, machine, findings)
};

}  // namespace sparsemark::detail
