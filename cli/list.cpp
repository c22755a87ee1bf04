#include <fmt/format.h>

#include <map>

#include "cli/options.hpp"
#include "harness/machine.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "matrices/collection.hpp"
#include "matrices/errors.hpp"
#include "matrices/spec.hpp"
#include "suites/suites.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

void list_suites() {
  for (const Suite& suite : suites()) fmt::print("{:<10} {}\n", suite.name, suite.summary);
}

template <class Variants>
void list_variants_of(const char* suite, const Variants& variants) {
  for (const auto& variant : variants) {
    fmt::print("{:<7} {:<20} {:<5} {}\n", suite, variant.name, variant.peer ? "peer" : "", variant.summary);
  }
}

void list_variants() {
  list_variants_of("spmv", spmv_variants());
  list_variants_of("vector", vector_variants());
  list_variants_of("cg", cg_variants());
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
  fmt::print("host  {}, {} usable cores\n", describe_host()["cpu"].get<std::string>(), usable_cores());
  if (!device::is_gpu()) return;
  try {
    const GpuDescription gpu = device::describe();
    fmt::print("{:<5} {}, {:.0f} GiB, {} multiprocessors, {}\n", device::backend(), gpu.name, gpu.memory_bytes / 0x1p30,
               gpu.multiprocessors, gpu.driver);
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
