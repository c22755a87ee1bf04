#include <fmt/format.h>
#include <fmt/ranges.h>

#include "matrices/support/parallel.hpp"
#include "suites/inputs.hpp"
#include "suites/mesh/strategies.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

constexpr std::pair<const char*, MeshOperator> operators[] = {
    {"ldu-spmv", MeshOperator::ldu_spmv}, {"integrate", MeshOperator::integrate}, {"flux", MeshOperator::flux}};

std::int64_t scratch_bytes(const Settings& settings) {
  const GivenOption kib(settings, "scratch");
  if (!kib) return 0;
  constexpr int least = block_unit * scratch_bytes_per_cell >> 10;
  // Kokkos keeps part of the 48 KiB that any GPU gives a team.
  const int most = device::is_gpu() ? 40 : max_block_size * scratch_bytes_per_cell >> 10;
  return std::int64_t{kib.whole(kib.text(), least, most)} << 10;
}

MatrixFacts load(const std::string& spec, const Settings& settings, std::optional<MeshInput>& input) {
  const HostMatrix matrix = load_as_measured(spec, settings);
  MeshInput& in = input.emplace(mesh_of(matrix));
  const auto expect = [&](MeshOperator which) {
    in.expected.at(which) = expected_of(which, in.mesh, in.values, in.host_x);
  };
  for (const auto& one : operators) in.expected[one.second];
  for_each_task(2, [&](std::int64_t i) { expect(operators[i].second); });  // the two serial loops, side by side
  expect(MeshOperator::flux);
  return facts_of(spec, matrix);
}

Group mesh_group(const std::string& spec, const Settings& settings, const Parameters& parameters) {
  const auto input = std::make_shared<std::optional<MeshInput>>();
  Group group{spec, 0, [=] { return load(spec, settings, *input); }};
  const auto strategies = mesh_strategies(scratch_bytes(settings));
  // A plan lasts as long as a case that uses it, so the first operator's set-up makes it and the others share it.
  const auto plans = std::make_shared<std::map<std::string, std::weak_ptr<Planned>>>();
  for (const auto& [kernel, which] : operators) {
    for (const StrategyMaker& maker : strategies) {
      const auto prepare = [input, plans, maker, op = which] {
        auto planned = (*plans)[maker.name].lock();
        if (!planned) (*plans)[maker.name] = planned = std::make_shared<Planned>(maker, **input);
        return prepare_operator(op, planned, **input);
      };
      group.cases.push_back({kernel, maker.name, false, prepare, parameters});
    }
    if (which != MeshOperator::ldu_spmv) continue;
    group.cases.push_back({kernel, "csr", false, [input] { return prepare_csr(**input); }, parameters});
  }
  return group;
}

}  // namespace

std::vector<Group> mesh_groups(const Settings& settings) {
  Settings renumbered = settings;
  renumbered.reorder = "rcm";
  std::vector<Group> groups;
  for (const auto& spec :
       matrices_of(settings, {settings.full() ? "mesh:cells=6e6" : "mesh:cells=1e6"}, SetValues::unsymmetric)) {
    groups.push_back(mesh_group(spec, settings, {}));
    if (!settings.rcm()) groups.push_back(mesh_group(spec, renumbered, {{"reorder", "rcm"}}));
  }
  return groups;
}

namespace {

bool is_renumbered(const Row& row) { return row.parameters.find("reorder") != nullptr; }

/// For the strategies of one operator. CSR is a reference, and no cure for a code that keeps LDU form.
std::string answer(const Rows& rows) {
  const auto is_cure = [](const Row& row) { return row.variant != "csr"; };
  const Row* best = fastest(rows, is_cure);
  if (best == nullptr) return {};
  const auto tied = tied_with(*best, rows, is_cure);
  std::string text =
      fmt::format("{}{} for {}", tied.size() > 1 ? "a tie of " : "", fmt::join(tied, " and "), best->kernel);
  std::vector<std::string> gains;
  for (const char* baseline : {"serial", "atomic"}) {
    const Row* other = fastest_of(rows, baseline);
    if (other == nullptr || other == best) continue;
    gains.push_back(fmt::format("{:.1f}x {}", other->seconds() / best->seconds(), baseline));
  }
  return gains.empty() ? text : fmt::format("{} ({})", text, fmt::join(gains, ", "));
}

}  // namespace

void conclude_mesh(const Review& review) {
  for (const auto& [matrix, rows] : review.by_matrix()) {
    int threads = 0;
    for (const Row* row : rows) threads = std::max(threads, row->host_threads);
    for (const bool renumbered : {false, true}) {
      std::vector<std::string> answers;
      for (const char* kernel : {"ldu-spmv", "integrate", "flux"}) {
        Rows rivals;
        std::copy_if(rows.begin(), rows.end(), std::back_inserter(rivals), [&](const Row* row) {
          return row->kernel == kernel && row->host_threads == threads && is_renumbered(*row) == renumbered;
        });
        if (const std::string text = answer(rivals); !text.empty()) answers.push_back(text);
      }
      if (answers.empty()) continue;
      review.say(matrix, fmt::format("{}, the fastest in LDU form is {}.", renumbered ? "Renumbered" : "As numbered",
                                     fmt::join(answers, "; ")));
    }
  }
}

Suite mesh_suite() {
  Suite suite("mesh", "how finite-volume operators should avoid write conflicts", mesh_groups);
  suite.options = {{"scratch", "KIB", "the scratch that a team of diagonal-colour may use"}};
  suite.reorder = Response::follows;
  suite.variants = listed(mesh_strategies(0));
  suite.conclude = conclude_mesh;
  suite.selftest.matrices = {"mesh:cells=30000"};
  return suite;
}

}  // namespace sparsemark::detail
