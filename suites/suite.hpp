#pragma once
// What a suite is. Nothing outside its folder names one.

#include "harness/results/table.hpp"
#include "matrices/spec.hpp"
#include "operations/registry.hpp"

namespace sparsemark::detail {

/// What a suite does with an option that changes its input.
enum class Response { follows, ignores, refuses };

/// An option of `run` that belongs to one suite, which reads it as a GivenOption.
struct SuiteOption {
  std::string name;
  std::string value_name;  ///< empty for a flag
  std::string help;
};

/// A variant, for `sparsemark list variants`.
struct ListedVariant {
  std::string operation;  ///< empty if the suite has only one
  std::string name;
  bool peer;
  std::string summary;
};

using Rows = std::vector<Row*>;

/// A suite's measured rows, to which it may add figures of its own, and the means to say what they show.
struct Review {
  const Context& context;
  Rows rows;
  std::function<void(const std::string& matrix, const std::string& text)> say;

  std::map<std::string, Rows> by_matrix() const;
};

/// Each folder of suites/ has a function NAME_suite() that returns one.
struct Suite {
  Suite(std::string own_name, std::string own_summary, std::vector<Group> (*own_groups)(const Settings&))
      : name(std::move(own_name)), summary(std::move(own_summary)), groups(own_groups) {}

  std::string name;
  std::string summary;
  std::vector<Group> (*groups)(const Settings&);
  std::vector<SuiteOption> options;
  bool by_default = false;
  /// It runs unasked only on the inputs that all backends share, since a user's matrix might keep it for hours.
  bool core_by_default = false;
  Response reorder = Response::refuses;
  Response precision = Response::refuses;
  /// Whether it runs on all ranks under a launcher, keeping the promises in harness/ranks.hpp.
  bool on_ranks = false;
  bool on_gpu = true;
  /// If set, the thread counts to sweep on so many cores unless the user names some.
  std::vector<int> (*threads)(int cores) = nullptr;

  /// Its cases are the probes of the roofs, and run beside every other suite.
  bool measures_roofs = false;
  // The roofs that only some suites are held against.
  bool needs_float_roof = false;
  bool needs_link_roofs = false;

  std::vector<ListedVariant> variants;
  std::function<void(const Review&)> conclude;
  TableStyle table;

  /// Small inputs that between them reach each of its paths.
  struct {
    std::vector<std::string> matrices{"stencil:points=7,n=21,shift=0.01", "fem:nodes=1500,shift=0.01"};
    Named<std::string> options;
    std::vector<std::string> flags;  ///< it runs again with each
    bool wide_offsets = false;       ///< whether to run again with 64-bit offsets
  } selftest;
};

/// CMake writes this list.
std::vector<Suite> suites();

/// The groups of a run, in the order in which they are measured. Throws InputError if the settings select nothing.
std::vector<Group> plan_run(const Settings& settings);
void conclude_run(Result& result);

/// Ours, then the peers'. A program may add to these before it runs a command.
Registry& registry();

template <class Kind>
std::vector<ListedVariant> listed(const std::vector<Variant<Kind>>& variants, const std::string& operation = "") {
  std::vector<ListedVariant> all;
  all.reserve(variants.size());
  for (const Variant<Kind>& variant : variants) all.push_back({operation, variant.name, variant.peer, variant.summary});
  return all;
}

/// The fastest of the rows that are `wanted`, or null if none is.
Row* fastest(const Rows& rows, const std::function<bool(const Row&)>& wanted);
Row* fastest_of(const Rows& rows, const std::string& variant);

/// The variant of `best`, then the others of those `wanted` that tie with it: their quartiles overlap or, where too few
/// samples show the noise, their times are within 10%.
std::vector<std::string> tied_with(const Row& best, const Rows& rows, const std::function<bool(const Row&)>& wanted);

}  // namespace sparsemark::detail
