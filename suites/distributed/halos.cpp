// The sizes of halos, and the cost of messages: what the model needs.

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/ranks.hpp"
#include "suites/distributed/cases.hpp"

namespace sparsemark::detail {
namespace {

constexpr int most_modelled_ranks = 1024;

/// Every rank sends to the next and receives from the one before, in the memory that a halo would use.
Prepared prepare_ring(std::int64_t length) {
  const int count = ranks::count();
  const int next = (ranks::rank() + 1) % count;
  const int previous = (ranks::rank() + count - 1) % count;
  const bool direct = ranks::world().takes_device_memory();
  const auto memory =
      device::allocate_array<double>(2 * length, direct ? device::Memory::device : device::Memory::pinned_host);
  double* const out = memory.get();
  double* const in = out + length;
  const std::size_t bytes = length * sizeof(double);
  const auto run = [=, kept = memory] { ranks::world().exchange({{next, out, bytes}}, {{previous, in, bytes}}); };
  const auto verify = [=] {
    const HostArray<double> both = random_vector(2 * length, ranks::rank());
    direct ? device::upload_values(out, both) : void(std::copy(both.begin(), both.end(), out));
    run();
    const HostArray<double> found = direct ? device::download_array(in, length) : HostArray<double>(in, in + length);
    return Verdict{0, found == random_vector(length, previous) ? "" : "the message differs"};
  };
  return {{0, 1.0 * bytes, 1.0 * bytes, 0}, run, verify};
}

Prepared prepare_sum() {
  const auto run = [] {
    double value = ranks::rank() + 1;
    ranks::world().sum(&value, 1);
    return value;
  };
  return {{}, run, [=] {
            return Verdict{0, 2 * run() == ranks::count() * (ranks::count() + 1.0) ? "" : "the sum differs"};
          }};
}

}  // namespace

Group message_group(std::int64_t elements) {
  Group group{"", elements, no_input};
  group.cases.push_back({"exchange", "ring", false, [=] { return prepare_ring(elements); }});
  if (elements == 1) group.cases.push_back({"reduction", "sum", false, prepare_sum});
  return group;
}

Counters halo_counters(const DistributedMatrix& matrix) {
  const MatrixPart& part = matrix.part;
  const std::vector<std::int32_t> ghosts = ghosts_of(part);
  std::set<std::int64_t> owners;
  for (const std::int32_t ghost : ghosts)
    owners.insert(*std::upper_bound(part.starts.begin(), part.starts.end(), ghost));
  return {{"halo_values", matrix.ranks.largest(ghosts.size())},
          {"neighbours", matrix.ranks.largest(owners.size())},
          {"most_entries", matrix.ranks.largest(part.own.entries())},
          {"fewest_rows", -matrix.ranks.largest(-part.own.rows)}};
}

/// Each rank cuts one such part from the middle of its own. Its neighbours are taken to have as many rows as it has.
Series projected_halos(const DistributedMatrix& matrix) {
  const HostArray<std::int64_t>& offsets = matrix.part.own.offsets;
  const auto row_at = [&](std::int64_t entry) {
    return std::lower_bound(offsets.begin(), offsets.end() - 1, entry) - offsets.begin();
  };
  Series series;
  for (int ranks = 2; ranks <= most_modelled_ranks && ranks <= matrix.rows(); ranks *= 2) {
    if (ranks < matrix.ranks.count()) continue;
    const std::int64_t entries = matrix.entries / ranks;
    const std::int64_t from = row_at((offsets.back() - entries) / 2);
    const std::int64_t to = row_at(offsets[from] + entries);
    const std::vector<std::int32_t> columns = outside_columns(matrix.part, from, to);
    std::set<double> owners;
    for (const std::int32_t column : columns)
      owners.insert(std::floor(1.0 * (column - matrix.part.first - from) / (to - from)));
    series["model_ranks"].push_back(ranks);
    series["model_halo_values"].push_back(matrix.ranks.largest(columns.size()));
    series["model_neighbours"].push_back(matrix.ranks.largest(std::min<double>(owners.size(), ranks - 1)));
  }
  return series;
}

}  // namespace sparsemark::detail
