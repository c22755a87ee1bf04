#include <fmt/format.h>

#include "harness/ranks.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/limits.hpp"
#include "suites/dense/cases.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
std::vector<Group> groups_in(const DenseOptions& options) {
  std::vector<Group> groups;
  const Meaning with_transfers{Operation::gemm, {}, true};
  const auto add = [&](const Group& group, const Meaning& meaning) {
    for (Case& one : groups.emplace_back(group).cases) one.meaning = meaning;
  };
  for (const GemmSize& size : options.products) {
    const auto host = std::make_shared<HostProduct<T>>(size);
    // Apart, so that each has the device's memory to itself.
    add(resident_group(host, options), {Operation::gemm});
    for (const bool pinned : {false, true}) add(stream_group(host, options, pinned), with_transfers);
    add(split_group(host, options), with_transfers);
  }
  for (const Batch& batch : options.batches) groups.push_back(batch_group<T>(batch, options));
  return groups;
}

}  // namespace

std::vector<Group> dense_groups(const Settings& settings) {
  const DenseOptions options(settings);
  if (!options.shares.empty() && options.shares.size() != static_cast<std::size_t>(ranks::count())) {
    GivenOption(settings, "shares")
        .refuse(fmt::format("give one weight for each rank, here {}, not {}", ranks::count(), options.shares.size()));
  }
  return settings.in_float() ? groups_in<float>(options) : groups_in<double>(options);
}

Group dense_group(const std::string& input, double host_bytes) {
  return {input, 0, [host_bytes] {
            if (host_bytes <= memory_bytes()) return std::nullopt;
            throw UnsupportedInput(fmt::format("it needs about {} of the host's memory, which has {}",
                                               bytes_text(host_bytes), bytes_text(memory_bytes())));
          }};
}

void require_under_cap(double bytes, const DenseOptions& options) {
  if (bytes <= options.device_bytes.value_or(bytes)) return;
  throw UnsupportedInput(fmt::format("it holds {} on the device, and --device-memory allows {}", bytes_text(bytes),
                                     bytes_text(*options.device_bytes)));
}

double device_allowance(const DenseOptions& options, int cases) {
  if (options.device_bytes) return *options.device_bytes;
  if (!device::is_gpu()) return memory_bytes();
  constexpr double free_share = 0.8;
  return free_share * device::describe().memory_bytes / ceil_divide(ranks::count(), ranks::device_count()) / cases;
}

Counters with_size(Counters counters, const GemmSize& size) {
  counters.insert(counters.end(), {{"m", size.m}, {"n", size.n}, {"k", size.k}});
  return counters;
}

Work on_every_rank(const Work& work) { return work.times(ranks::count()); }

Counters median_parts(std::vector<PartSeconds> runs) {
  std::sort(runs.begin(), runs.end(), [](auto& a, auto& b) { return a.total() < b.total(); });
  const PartSeconds& median = runs.at(runs.size() / 2);
  Counters parts{{"staging_seconds", median.staging},
                 {"to_device_seconds", median.upload},
                 {"kernel_seconds", median.compute},
                 {"to_host_seconds", median.download},
                 {"gather_seconds", median.gather}};
  for (auto& [name, seconds] : parts) seconds = ranks::max(seconds);
  return parts;
}

Suite dense_suite() {
  Suite suite("dense", "matrix products, resident, streamed and split among devices; batched array operations",
              dense_groups);
  suite.options = dense_options();
  suite.reorder = Response::ignores;
  suite.precision = Response::follows;
  suite.on_ranks = suite.needs_float_roof = true;
  suite.variants = listed(registry().of<GemmOperation<double>>());
  suite.conclude = conclude_dense;
  suite.table.note = "In the dense suite, GB/s counts each array once, and \"flops\" is the compute roof.";
  suite.selftest.options = {{"gemm", "256,131x67x203"}, {"batch", "5x33x70"}};
  return suite;
}

}  // namespace sparsemark::detail
