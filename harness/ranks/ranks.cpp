#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <algorithm>
#include <climits>
#include <cstdlib>

#include "harness/device/device.hpp"
#include "harness/device/selection.hpp"
#include "harness/format/json.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/run/threads.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail::ranks {
namespace {

Failure failure_in(const std::function<void()>& step) {
  try {
    step();
    return {};
  } catch (const UnsupportedInput& error) {
    return {Failure::unsupported, error.what()};
  } catch (const InputError& error) {
    return {Failure::bad_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {Failure::no_memory, "the input does not fit in memory"};
  } catch (const std::exception& error) {
    return {Failure::failure, error.what()};
  }
}

int number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? -1 : std::atoi(text);
}

}  // namespace

Launch launch() {
  // Open MPI; MPICH, Intel MPI and srun with PMI; srun with PMIx. Slurm's own variables do not show that MPI can start.
  for (const auto& [ranks, rank] :
       {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}, std::pair{"PMI_SIZE", "PMI_RANK"},
        std::pair{"SLURM_STEP_NUM_TASKS", "PMIX_RANK"}}) {
    if (number_in(ranks) > 0 && number_in(rank) >= 0) return {number_in(ranks), number_in(rank)};
  }
  // Cray's PALS.
  const int rank = number_in("PALS_RANKID");
  return rank < 0 ? Launch{} : Launch{std::max(rank + 1, number_in("PALS_LOCAL_SIZE")), rank, true};
}

void gather(const void* part, std::size_t bytes, void* whole, int root) {
  const std::vector<std::size_t> sizes = all_gather(bytes);
  if (rank() != root) return world().exchange({{root, const_cast<void*>(part), bytes}}, {});
  std::vector<Message> receives;
  char* next = static_cast<char*>(whole);
  for (int other = 0; other < count(); next += sizes[other++]) {
    if (other != root) {
      receives.push_back({other, next, sizes[other]});
    } else if (next != part) {
      std::copy_n(static_cast<const char*>(part), bytes, next);
    }
  }
  world().exchange({}, receives);
}

std::vector<std::string> all_gather(const std::string& own) {
  const std::vector<std::size_t> sizes = all_gather(own.size());
  const std::size_t longest = *std::max_element(sizes.begin(), sizes.end());
  std::string padded = own;
  padded.resize(longest);
  std::string joined(longest * sizes.size(), '\0');
  world().all_gather(padded.data(), longest, joined.data());
  std::vector<std::string> all(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) all[i] = joined.substr(i * longest, sizes[i]);
  return all;
}

void together(const std::function<void()>& step) {
  if (count() == 1) return step();
  static int depth = 0;
  ++depth;
  const Failure own = failure_in(step);
  const Failure first = agree(own, depth--);
  if (first.kind == Failure::unsupported) throw UnsupportedInput(first.message);
  if (first.kind == Failure::bad_input) throw InputError(first.message);
  if (first.kind == Failure::no_memory) throw std::bad_alloc();
  if (first.kind == Failure::failure) throw std::runtime_error(first.message);
}

namespace {

/// Among the ranks of this node that give the same text: how many are lower than this one, and how many there are.
std::pair<int, int> among_equals(const std::string& text) {
  const std::vector<std::string> all = all_gather(fmt::format("{}/{}", place().node, text));
  return {std::count(all.begin(), all.begin() + rank(), all[rank()]), std::count(all.begin(), all.end(), all[rank()])};
}

/// The same for two ranks of a node if they share their device.
std::string device_key() {
  return device::is_gpu() ? device::selected().address : fmt::format("{}", fmt::join(thread_affinity(), " "));
}

}  // namespace

int take_threads(int wanted, const std::string& bind) {
  const std::string at_start = own_processors();
  unbind_self();
  const std::vector<std::string> cores = usable_core_processors();
  const auto [before, sharers] = among_equals(own_processors());
  const int share = static_cast<int>(cores.size()) / sharers;
  if (wanted == 0) wanted = std::min(default_threads(), std::getenv("OMP_NUM_THREADS") != nullptr ? INT_MAX : share);
  const int threads = std::max(1, static_cast<int>(-max(-wanted)));
  omp_set_dynamic(0);
  omp_set_num_threads(threads);

  if (bind.empty() && environment_binds()) {
    bind_self(at_start);
    return threads;
  }
  // OpenMP has read its variables already. This one is for the record, and for Kokkos, which warns without it.
  setenv("OMP_PROC_BIND", threads > share ? "false" : bind.empty() ? "spread" : bind.c_str(), 1);
  if (threads > share) return threads;
  const int first = before * share;
#pragma omp parallel
  bind_self(cores[first + (bind == "close" ? omp_get_thread_num() : omp_get_thread_num() * share / threads)]);
  return threads;
}

int device_count() { return static_cast<int>(sum(among_equals(device_key()).first == 0 ? 1 : 0)); }

RankPlacement describe_placement() {
  const DeviceListing& device = device::selected();
  RankPlacement::Rank own{
      place().node,     place().local_rank, device.index, device.name, among_equals(device_key()).second,
      thread_affinity()};
  if (device::is_gpu()) own.device_address = device.address;
  const int devices = device_count();
  const char* direct = device::is_gpu() ? "device" : "host";
  RankPlacement placement{mpi_version(),     static_cast<int>(max(place().node)) + 1,           devices,
                          devices < count(), world().takes_device_memory() ? direct : "staged", {}};
  for (const std::string& bytes : all_gather(to_bytes(own)))
    placement.ranks.push_back(from_bytes<RankPlacement::Rank>(bytes));
  return placement;
}

std::vector<Cache> caches_of_all() {
  std::vector<std::string> on_node;
  for (const RankPlacement::Rank& other : describe_placement().ranks) {
    if (other.node == place().node) on_node.insert(on_node.end(), other.affinity.begin(), other.affinity.end());
  }
  // One rank speaks for each GPU, or for each node.
  const bool speaks = among_equals(device::is_gpu() ? device_key() : "").first == 0;
  std::vector<Cache> all;
  for (const char* level : {"L2", "L3"}) {
    double own = 0;
    for (const Cache& cache : device::is_gpu() ? usable_caches() : host_caches(on_node)) {
      if (speaks && cache.level == level) own = cache.bytes;
    }
    const auto bytes = static_cast<std::int64_t>(sum(own));
    if (bytes > (all.empty() ? 0 : all.back().bytes)) all.push_back({level, bytes});
  }
  return all;
}

}  // namespace sparsemark::detail::ranks
