#pragma once
// How a suite reads its options and its matrices.

#include "suites/suite.hpp"

namespace sparsemark::detail {

/// What the user gave for one of a suite's own options, if anything. Letter case and blanks round an item do not count.
/// Whatever does not fit throws InputError, with the option and, for one from a study, its file and line.
class GivenOption {
 public:
  GivenOption(const Settings& settings, const std::string& name);

  explicit operator bool() const { return text_.has_value(); }
  const std::string& text() const { return text_.value(); }
  /// Those between its commas, or none if it was not given.
  std::vector<std::string> items() const;

  /// `word` is its text or an item.
  int whole(std::string_view word, int least, int most) const;
  std::size_t place_in(const std::vector<std::string>& choices) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::optional<std::string> text_;
  std::string as_given_;
};

/// The user's matrices or else `defaults`, with sets expanded and each named once.
std::vector<std::string> matrices_of(const Settings& settings, const std::vector<std::string>& defaults,
                                     SetValues values);

/// The matrix as the settings would have it measured. Throws UnsupportedInput if they cannot apply to it.
HostMatrix load_as_measured(const std::string& spec, const Settings& settings);

MatrixFacts facts_of(const std::string& spec, const HostMatrix& matrix);

/// A group whose cases share a `Problem`, which its `load` makes.
template <class Problem>
struct GroupOf : Group {
  /// From the matrix and `more`. The problem holds the matrix as `host`.
  template <class... More>
  GroupOf(const std::string& spec, const Settings& settings, More... more) : Group{spec, 0, {}} {
    load = [=, own = problem] { return facts_of(spec, own->emplace(load_as_measured(spec, settings), more...).host); };
  }

  explicit GroupOf(std::int64_t elements) : Group{"", elements, {}} {
    load = [elements, own = problem] {
      own->emplace(elements);
      return std::nullopt;
    };
  }

  /// A case that `prepare(problem, variant)` sets up.
  template <class Kind, class Prepare>
  void add(const std::string& kernel, const Meaning& meaning, const Variant<Kind>& variant, const Prepare& prepare) {
    cases.push_back({kernel,
                     variant.name,
                     variant.peer,
                     [=, own = problem] { return std::invoke(prepare, **own, variant); },
                     {},
                     meaning});
  }

  std::shared_ptr<std::optional<Problem>> problem = std::make_shared<std::optional<Problem>>();
};

}  // namespace sparsemark::detail
