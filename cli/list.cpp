#include <fmt/core.h>

#include <map>

#include "cli/options.hpp"
#include "harness/machine.hpp"
#include "harness/run/threads.hpp"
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

void list_matrices() {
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
                                                       {"matrices", list_matrices},
                                                       {"devices", list_devices}};
  return table;
}

}  // namespace

std::vector<std::string> list_topics() {
  std::vector<std::string> names;
  for (const auto& [name, list] : topics()) names.push_back(name);
  return names;
}

int list_command(const std::string& topic) {
  topics().at(topic)();
  return 0;
}

}  // namespace sparsemark::detail
