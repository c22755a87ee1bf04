#include "harness/results/result.hpp"

#include <fmt/format.h>
#include <cmath>
#include <set>

namespace sparsemark::detail {
namespace {

std::string path_of(const Row& row, const std::string& variant) {
  return fmt::format("{}/{}{}/{}/host_threads:{}", row.suite, row.kernel == row.suite ? "" : row.kernel + "/", variant,
                     row.size ? fmt::format("size:{}", *row.size) : row.matrix, row.host_threads);
}

/// The same for cases that differ in their variant alone. One run may hold a matrix on several counts of ranks, or in
/// two numberings.
std::string contest_of(const Row& row) {
  return path_of(row, row.parameters.value_or_empty("ranks") + row.parameters.value_or_empty("reorder"));
}

/// Counters take the mean, so that parts still add up to their whole. The trace and the energy are the first process's.
void add_process(Row& row, const Record& next, int processes) {
  for (const auto& [name, value] : next.counters) row.counters[name] += (value - row.counters[name]) / processes;
  row.error = std::max(row.error, next.error);
  row.setup_seconds = std::min(row.setup_seconds, next.setup_seconds);
  row.samples.insert(row.samples.end(), next.samples.begin(), next.samples.end());
}

std::vector<Row> join_processes(const std::vector<RunEvent>& events) {
  std::vector<Row> rows;
  std::vector<int> processes;
  std::map<std::string, std::size_t> places;
  for (const RunEvent& event : events) {
    for (const Record& record : event.records) {
      const Row next{record};
      const auto [place, is_new] = places.emplace(next.name(), rows.size());
      if (is_new) {
        rows.push_back(next);
        processes.push_back(1);
      } else if (Row& row = rows[place->second]; row.ok() && next.ok()) {
        add_process(row, record, ++processes[place->second]);
      } else if (row.ok()) {
        row = next;
      }
    }
  }
  return rows;
}

void rank_among(Row& row, const std::vector<Row*>& rivals) {
  Standing& standing = row.standing;
  const double seconds = row.seconds();
  double best_without_setup = INFINITY;
  for (const Row* rival : rivals) {
    const double theirs = rival->seconds();
    if (rival->setup_seconds < theirs) best_without_setup = std::min(best_without_setup, theirs);
    if (!rival->peer) continue;
    standing.speedups[rival->variant] = theirs / seconds;
    if (theirs / seconds >= standing.speedup.value_or(INFINITY)) continue;
    standing.speedup = theirs / seconds;
    standing.best_peer = rival->variant;
  }
  const bool includes_setup = row.counters.find("setup_seconds") != nullptr;
  if (!includes_setup && std::isfinite(best_without_setup) && seconds < best_without_setup) {
    standing.payback_calls = std::ceil(row.setup_seconds / (best_without_setup - seconds));
  }
}

void complete_context(Context& context, const std::vector<RunEvent>& events, const std::vector<Row>& rows) {
  std::set<int> thread_counts;
  std::set<std::string> warnings;
  for (const RunEvent& event : events) {
    if (event.warning) warnings.insert(*event.warning);
    for (const Record& record : event.records) {
      if (record.facts && record.facts->plot) context.matrices[record.facts->fingerprint] = *record.facts->plot;
    }
    if (!event.worker || !thread_counts.insert(event.worker->threads.host_threads).second) continue;
    context.platform = event.worker->platform;
    context.workers.push_back(event.worker->threads);
    if (const auto ceilings = derive_ceilings(rows, event.worker->threads)) context.ceilings.push_back(*ceilings);
  }
  context.warnings.assign(warnings.begin(), warnings.end());
  // The same for every machine of that make.
  const Nullable<Gpu>& gpu = context.platform.gpu;
  context.machine = fmt::format("{}{}, {} cores", gpu ? gpu->name + " on " : "", context.host.cpu, context.host.cores);
}

}  // namespace

double Row::quantile(double share, double Sample::*member) const {
  std::vector<double> values(samples.size());
  std::transform(samples.begin(), samples.end(), values.begin(), [&](const Sample& sample) { return sample.*member; });
  std::sort(values.begin(), values.end());
  const double place = share * (values.size() - 1);
  const double below = values[static_cast<std::size_t>(place)];
  return below + (values[static_cast<std::size_t>(std::ceil(place))] - below) * (place - std::floor(place));
}

std::string Row::name() const {
  std::string text = variant;
  for (const auto& [key, value] : parameters) text += fmt::format("/{}:{}", key, value);
  return path_of(*this, text);
}

Result make_result(Context context, const std::vector<RunEvent>& events) {
  std::vector<Row> rows = join_processes(events);
  complete_context(context, events, rows);
  // Roofs that were measured unasked appear in the context alone, unless a probe went wrong.
  const auto unasked = [&](const Row& row) {
    return !context.settings.runs(row.suite) && (row.ok() || row.status == Status::skipped);
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), unasked), rows.end());

  std::map<std::string, std::vector<Row*>> contests;
  for (Row& row : rows) {
    if (row.ok() && !row.is_probe()) contests[contest_of(row)].push_back(&row);
  }
  for (const auto& [name, rivals] : contests) {
    for (Row* row : rivals) {
      rank_among(*row, rivals);
      for (const Ceilings& ceilings : context.ceilings) {
        if (ceilings.host_threads == row->host_threads) place_under_roof(*row, ceilings, context.settings.cold());
      }
    }
  }
  return {std::move(context), std::move(rows)};
}

bool Result::all_skipped() const {
  const auto is_probe = [](const Row& row) { return row.is_probe(); };
  const auto is_idle = [](const Row& row) { return row.is_probe() || row.status == Status::skipped; };
  return std::all_of(rows.begin(), rows.end(), is_idle) && !std::all_of(rows.begin(), rows.end(), is_probe);
}

int Result::exit_status() const {
  int worst = all_skipped() ? 2 : 0;
  for (const Row& row : rows) {
    if (row.status == Status::wrong || row.status == Status::failed) return 1;
    if (row.status == Status::bad_input) worst = 2;
  }
  return worst;
}

}  // namespace sparsemark::detail
