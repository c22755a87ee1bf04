#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "cli/options.hpp"
#include "harness/device/device.hpp"
#include "harness/device/selection.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "matrices/collection.hpp"
#include "matrices/errors.hpp"
#include "matrices/spec.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

void list_suites() {
  for (const Suite& suite : suites()) fmt::print("{:<11} {}\n", suite.name, suite.summary);
}

void list_variants() {
  for (const Suite& suite : suites()) {
    for (const ListedVariant& variant : suite.variants) {
      fmt::print("{:<16} {:<22} {:<5} {}\n", suite.name + (variant.operation.empty() ? "" : "/") + variant.operation,
                 variant.name, variant.peer ? "peer" : "", variant.summary);
    }
  }
}

void list_sets() {
  for (const NamedSet& set : named_sets()) {
    fmt::print("{:<20} {}\n", set.name, set.summary);
    for (const std::string& member : expand_spec(set.name, SetValues::unsymmetric)) fmt::print("  {}\n", member);
  }
}

void list_matrices(const std::vector<std::string>& filter) {
  const std::vector<IndexEntry> entries = list_collection(fmt::format("{}", fmt::join(filter, ",")));
  constexpr const char* columns = "{:<44} {:>10} {:>10} {:>12}  {:<7} {}\n";
  fmt::print(columns, "name", "rows", "cols", "entries", "values", "kind");
  for (const IndexEntry& entry : entries) {
    fmt::print(columns, entry.spec(), entry.rows, entry.cols, entry.entries,
               entry.spd    ? "spd"
               : entry.real ? "real"
                            : "complex",
               printable(entry.kind));
  }
}

void list_generators() {
  for (const GeneratorHelp& generator : generator_help())
    fmt::print("{}\n  {}\n", generator.example, generator.summary);
}

void list_devices() {
  unbind_self();
  if (!device::is_gpu()) device::wanted_devices();  // Refuses a filter that leaves the host out.
  const DeviceListing host = device::host_listing();
  fmt::print("host  {}, {} usable cores, {:.0f} GiB, {:.0f} MiB of cache\n", host.name, host.processors,
             host.memory_bytes / 0x1p30, host.cache_bytes / 0x1p20);
  fmt::print("mpi   {}\n", ranks::mpi_version().empty() ? "none in this build" : ranks::mpi_version());
  if (!device::is_gpu()) return;
  try {
    for (const DeviceListing& gpu : device::wanted_devices()) {
      fmt::print("{:<5} {}: {}, {:.0f} GiB, {} multiprocessors, {}\n", device::backend(), gpu.index, gpu.name,
                 gpu.memory_bytes / 0x1p30, gpu.processors, device::describe().driver);
      fmt::print("      at {}; {:.0f} MiB of cache, {} lanes; a team has up to {} threads and {} KiB of scratch\n",
                 gpu.address, gpu.cache_bytes / 0x1p20, gpu.lanes, gpu.most_team_threads, gpu.team_scratch_bytes >> 10);
    }
  } catch (const device::Unavailable& error) {
    fmt::print(stderr, "sparsemark: {}\n", error.what());
  }
}

const std::map<std::string, void (*)()>& topics() {
  static const std::map<std::string, void (*)()> table{{"suites", list_suites},
                                                       {"variants", list_variants},
                                                       {"sets", list_sets},
                                                       {"generators", list_generators},
                                                       {"devices", list_devices}};
  return table;
}

}  // namespace

std::vector<std::string> list_topics() {
  std::vector<std::string> names{"matrices"};
  for (const auto& [name, list] : topics()) names.push_back(name);
  return names;
}

int list_command(const ListOptions& options) {
  if (options.topic == "matrices") {
    list_matrices(options.filter);
  } else if (options.filter.empty()) {
    topics().at(options.topic)();
  } else {
    throw InputError("only `list matrices` takes a filter");
  }
  return 0;
}

}  // namespace sparsemark::detail
