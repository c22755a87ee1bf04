#include "operations/distributed/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/timing.hpp"
#include "matrices/collection.hpp"
#include "matrices/describe.hpp"
#include "matrices/errors.hpp"
#include "matrices/spec.hpp"
#include "matrices/support/rows.hpp"
#include "operations/cg/problem.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
Message message_of(int rank, const HostArray<T>& array, RowRange range) {
  return {rank, const_cast<T*>(array.data()) + range.first, range.count() * sizeof(T)};
}

/// The first rank gives each its range of an array.
template <class T, class RangeOf>
HostArray<T> scattered(Communicator& ranks, const HostArray<T>& whole, std::int64_t length, const RangeOf& range_of) {
  HostArray<T> own(length);
  std::vector<Message> sends;
  for (int rank = 1; rank < ranks.count() && ranks.rank() == 0; ++rank) {
    sends.push_back(message_of(rank, whole, range_of(rank)));
  }
  if (ranks.rank() == 0) std::copy_n(whole.begin(), length, own.begin());
  ranks.exchange(sends, ranks.rank() == 0 ? std::vector<Message>() : std::vector{message_of(0, own, {0, length})});
  return own;
}

/// A generated matrix is symmetric to the bit or not at all, so hashes can tell.
std::string cause_against_cg(Communicator& ranks, const MatrixPart& part) {
  const HostMatrix& a = part.own;
  const std::uint64_t difference = hash_entries(a, part.first) - hash_entries(a, part.first, true);
  if (ranks.total(difference) != 0) return "it is not symmetric";
  const std::int64_t row = find_first(a.rows, [&](std::int64_t i) {
    const double* diagonal = find_entry(a, i, part.first + i);
    return diagonal == nullptr || !(*diagonal > 0);
  });
  const auto lowest = static_cast<std::int64_t>(-ranks.largest(row < a.rows ? -part.first - row : -a.cols));
  return lowest < a.cols ? fmt::format("row {} has no positive diagonal entry", lowest + 1) : "";
}

RowRange columns_read(const HostMatrix& a) {
  if (a.entries() == 0) return {};
  const auto [least, greatest] = std::minmax_element(a.columns.begin(), a.columns.end());
  return {*least, *greatest + 1};
}

}  // namespace

DistributedMatrix::DistributedMatrix(Communicator& all, const std::string& spec, bool rcm) : ranks(all), spec_(spec) {
  bool generated = false;
  ranks::together([&] { generated = !rcm && ranks.count() > 1 && plan_rows(spec); });
  generated ? generate() : deal_out(rcm);
  objection_to_cg = objection_from(objection_to_cg);
  entries = ranks.total(part.own.entries());
  reaches_ = ranks.each(columns_read(part.own));
}

/// Where each rank's rows should start, if the ranks now hold the matrix in order, this one from row `first` on.
std::vector<std::int64_t> DistributedMatrix::equal_entries(std::int64_t first, std::int64_t rows) const {
  const HostArray<std::int64_t>& offsets = part.own.offsets;
  const std::vector<std::int64_t> held = ranks.each(offsets.back());
  const std::int64_t before = std::accumulate(held.begin(), held.begin() + ranks.rank(), std::int64_t{0});
  const std::int64_t all = std::accumulate(held.begin(), held.end(), std::int64_t{0});
  std::vector<double> starts(ranks.count() + 1);
  for (int rank = 1; rank < ranks.count(); ++rank) {
    const std::int64_t cut = all * rank / ranks.count() - before;
    if (cut <= 0 || cut > offsets.back()) continue;
    starts[rank] = first + (std::lower_bound(offsets.begin(), offsets.end(), cut) - offsets.begin());
  }
  starts.back() = rows;
  ranks.max(starts.data(), ranks.count() + 1);
  return {starts.begin(), starts.end()};
}

/// Only the rows tell how many entries they have, so an even share of them is made first, to find the cuts.
void DistributedMatrix::generate() {
  const int neighbours = std::min(ranks::place().local_count, ranks.count());
  const RowRecipe make = plan_rows(spec_);
  std::int64_t rows = 0;
  RowRange even;
  const auto even_share = [&](std::int64_t count) {
    rows = count;
    return even = {rows * ranks.rank() / ranks.count(), rows * (ranks.rank() + 1) / ranks.count()};
  };
  ranks::together([&] { part.own = make({even_share, neighbours}); });
  require_square(rows, part.own.cols);

  part.starts = equal_entries(even.first, rows);
  const RowRange own{part.starts[ranks.rank()], part.starts[ranks.rank() + 1]};
  part.first = own.first;
  ranks::together([&] {
    if (own.first == even.first && own.last == even.last) return;
    part.own = {};
    part.own = make({[&](std::int64_t) { return own; }, 1});
  });
  objection_to_cg = cause_against_cg(ranks, part);
}

void DistributedMatrix::deal_out(bool rcm) {
  ranks::together([&] {
    if (ranks.rank() != 0) return;
    part.own = load_matrix(spec_);
    if (ranks.count() > 1) require_square(part.own.rows, part.own.cols);
    objection_to_cg = why_not_positive_definite(part.own);
    if (!rcm || part.own.rows != part.own.cols) return;
    const auto start = Clock::now();
    order = reverse_cuthill_mckee(part.own);
    part.own = permuted(part.own, order);
    reorder_seconds = seconds_since(start);
  });
  objection_to_cg.resize(ranks.total(objection_to_cg.size()));
  ranks.broadcast(objection_to_cg.data(), objection_to_cg.size(), 0);
  part.starts = equal_entries(0, part.own.rows);
  part.first = part.starts[ranks.rank()];

  if (ranks.count() == 1) return;
  const HostMatrix whole = std::move(part.own);
  const auto& starts = part.starts;
  HostMatrix& own = part.own;
  own.cols = static_cast<std::int32_t>(rows());
  own.rows = static_cast<std::int32_t>(starts[ranks.rank() + 1] - part.first);
  const auto offsets_of = [&](int rank) { return RowRange{starts[rank], starts[rank + 1] + 1}; };
  const auto entries_of = [&](int rank) {
    return RowRange{whole.offsets[starts[rank]], whole.offsets[starts[rank + 1]]};
  };
  own.offsets = scattered(ranks, whole.offsets, own.rows + 1, offsets_of);
  const std::int64_t before = own.offsets[0];
  for (std::int64_t& offset : own.offsets) offset -= before;
  own.columns = scattered(ranks, whole.columns, own.entries(), entries_of);
  own.values = scattered(ranks, whole.values, own.entries(), entries_of);
}

MatrixFacts DistributedMatrix::facts() const {
  const std::string print = fingerprint(rows(), rows(), ranks.total(hash_entries(part.own, part.first)));
  MatrixFacts facts{rows(), rows(), entries, print, is_tiled(spec_)};
  if (const std::string sha256 = ranks.rank() == 0 ? collection_sha256(spec_) : ""; !sha256.empty())
    facts.sha256 = sha256;
  return facts;
}

HostArray<double> DistributedMatrix::scatter(const HostArray<double>& whole) const {
  return scattered(ranks, whole, part.own.rows, [&](int rank) {
    return RowRange{part.starts[rank], part.starts[rank + 1]};
  });
}

HostArray<double> DistributedMatrix::within_reach(const HostArray<double>& own) const {
  HostArray<double> whole(rows());
  std::copy(own.begin(), own.end(), whole.begin() + part.first);
  const auto owned_and_read = [&](int owner, int reader) {
    return RowRange{std::max(part.starts[owner], reaches_[reader].first),
                    std::min(part.starts[owner + 1], reaches_[reader].last)};
  };
  std::vector<Message> sends;
  std::vector<Message> receives;
  for (int other = 0; other < ranks.count(); ++other) {
    if (other == ranks.rank()) continue;
    const RowRange out = owned_and_read(ranks.rank(), other);
    const RowRange in = owned_and_read(other, ranks.rank());
    if (out.count() > 0) sends.push_back(message_of(other, whole, out));
    if (in.count() > 0) receives.push_back(message_of(other, whole, in));
  }
  ranks.exchange(sends, receives);
  return whole;
}

Distribution DistributedMatrix::distribution() const {
  return {[this](const HostArray<double>& own) { return within_reach(own); },
          [this](long double own) { return ranks.total(own); }};
}

void require_square(std::int64_t rows, std::int64_t cols) {
  if (rows == cols) return;
  throw UnsupportedInput(fmt::format("splitting a matrix among ranks needs a square one, not {} x {}", rows, cols));
}

}  // namespace sparsemark::detail
