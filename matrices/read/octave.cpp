// Octave's `save -text`. Each variable is `# name:`, `# type:`, some more `# key: value` lines and its numbers. The
// fields of a struct and the elements of a cell follow it as variables of their own.

#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <map>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/entry_list.hpp"
#include "matrices/read/fields.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

struct Keyword {
  std::string key;  ///< in lower case; empty if the line is no `# key: value`
  std::string value;
};

bool is_comment(std::string_view line) { return !line.empty() && (line[0] == '#' || line[0] == '%'); }

Keyword keyword_of(std::string_view line) {
  const auto colon = line.find(':');
  if (!is_comment(line) || colon == std::string_view::npos) return {};
  return {lower_case(trimmed(line.substr(1, colon - 1))), std::string(trimmed(line.substr(colon + 1)))};
}

class OctaveReader {
 public:
  explicit OctaveReader(TextFile& file) : file_(file) { advance(); }

  Variables read() {
    while (!line_.empty()) {
      const Keyword keyword = keyword_of(line_);
      if (keyword.key == "name") {
        read_variable(keyword.value);
      } else {
        advance();  // A title, or the body of a variable that holds no matrix.
      }
    }
    return std::move(variables_);
  }

 private:
  /// A struct or a cell whose members are still to come.
  struct Parent {
    std::string name;
    double members;
    std::int64_t seen = 0;
  };

  void advance() {
    line_ = file_.next_line();
    unread_ = line_;
  }

  [[noreturn]] void fail(const std::string& cause) const { file_.fail(file_.line(), cause); }

  void read_keywords() {
    for (; is_comment(line_); advance()) {
      Keyword keyword = keyword_of(line_);
      if (keyword.key == "name") break;
      keywords_[keyword.key] = std::move(keyword.value);
    }
  }

  std::int64_t count(const char* key, std::int64_t most = max_dimension) {
    const auto number = parse_whole(keywords_[key]);
    if (!number || *number < 0 || *number > most) {
      file_.fail(start_, "the variable's " + why_not_whole(key, keywords_[key], 0, most));
    }
    return *number;
  }

  /// The next number, on this line or a later one.
  double number() {
    auto word = take_word(unread_);
    if (word.empty()) {
      advance();
      word = take_word(unread_);
    }
    if (word.empty() || is_comment(word)) fail("the variable has fewer numbers than declared");
    const auto value = parse_real(word);
    if (!value && refusal_.empty()) refusal_ = file_.place(file_.line()) + ": " + why_not_real(word);
    return value.value_or(0);
  }

  void require_end() {
    if (trimmed(unread_).empty()) advance();
    if (!line_.empty() && !is_comment(line_)) fail("the variable has more numbers than declared");
  }

  /// False if it has more than two dimensions, in which case `cols_` covers them all.
  bool read_shape() {
    if (keywords_.count("ndims") == 0) {
      rows_ = count("rows");
      cols_ = count("columns");
      return true;
    }
    const auto dimensions = count("ndims", 64);
    const Fields lengths(line_);
    lengths.require_size(file_, std::max<std::int64_t>(dimensions, 2), "a length for each dimension");
    rows_ = lengths.whole(file_, 0, "length", 0, max_dimension);
    cols_ = 1;
    for (std::size_t i = 1; i < lengths.size(); ++i) {
      cols_ = std::min(cols_ * lengths.whole(file_, i, "length", 0, max_dimension), max_dimension);
    }
    advance();
    return dimensions == 2;
  }

  std::string full_name(const std::string& own) {
    while (!parents_.empty() && parents_.back().seen >= parents_.back().members) parents_.pop_back();
    if (parents_.empty()) return own;
    Parent& parent = parents_.back();
    ++parent.seen;
    return own == "<cell-element>" ? fmt::format("{}{{{}}}", parent.name, parent.seen) : parent.name + "." + own;
  }

  void read_variable(const std::string& own_name) {
    const std::string name = full_name(own_name);
    start_ = file_.line();
    keywords_.clear();
    refusal_.clear();
    advance();
    read_keywords();
    std::string type = lower_case(keywords_["type"]);
    if (type.rfind("global ", 0) == 0) type.erase(0, 7);
    const auto has = [&](const char* word) { return type.find(word) != std::string::npos; };
    if (type == "cell" || has("struct")) return open_parent(name, type == "cell");
    if (type == "range" || type == "double_range") return add_range(name);
    if (!has("matrix") || has("null")) return;
    if (type == "permutation matrix") return add(read_permutation(name));
    if (!read_shape()) return;
    if (has("complex")) {
      return variables_.push_back({name, rows_, cols_, has("sparse"), [place = file_.place(start_)]() -> HostMatrix {
                                     throw UnsupportedInput(place + ": complex matrices are not supported");
                                   }});
    }
    add(has("sparse") ? read_sparse(name) : has("diagonal") ? read_diagonal(name) : read_dense(name));
  }

  /// A NaN matters only if its variable is the one that is wanted.
  void add(Variable variable) {
    if (!refusal_.empty()) variable.load = [cause = refusal_]() -> HostMatrix { throw InputError(cause); };
    variables_.push_back(std::move(variable));
  }

  /// A row such as `1:n`: its base, its limit and its step. With a step of 0, as in `ones(1, n)`, the limit is a
  /// length.
  void add_range(const std::string& name) {
    const double base = number();
    const double limit = number();
    const double step = number();
    require_end();
    const double length = std::floor(step == 0 ? limit : (limit - base) / step * (1 + 4 * DBL_EPSILON) + 1);
    if (!(length >= 1 && length <= max_dimension)) return;
    const auto cols = static_cast<std::int64_t>(length);
    add({name, 1, cols, false, [=, place = file_.place(start_)] {
           require_room(place, 1, cols, cols, assembled_entry_bytes);
           HostArray<double> values(cols);
           for (std::int64_t i = 0; i < cols; ++i) values[i] = base + static_cast<double>(i) * step;
           if (step != 0 && (values[cols - 1] > limit) == (step > 0)) values[cols - 1] = limit;  // It never overshoots.
           return from_dense(1, cols, values, false);
         }});
  }

  void open_parent(const std::string& name, bool cell) {
    if (parents_.size() == 32) fail("structs and cells are nested too deeply");
    if (cell || keywords_.count("ndims") > 0) read_shape();
    read_keywords();
    parents_.push_back({name, cell ? static_cast<double>(rows_) * cols_ : count("length")});
  }

  Variable read_sparse(const std::string& name) {
    const auto declared = count("nnz", std::int64_t{1} << 53);
    file_.require_length(start_, declared, 6);
    require_few_duplicates(file_.place(start_), rows_, cols_, declared);
    require_room(file_.place(start_), rows_, cols_, declared, assembled_entry_bytes);
    EntryList entries;
    for (Fields fields; !line_.empty() && !is_comment(line_); advance()) {
      if (entries.size() == declared) fail(fmt::format("{} entries declared, and more found", declared));
      fields.split(line_);
      fields.require_size(file_, 3, "ROW COLUMN VALUE");
      unread_ = fields[2];
      entries.add(file_, {static_cast<std::int32_t>(fields.whole(file_, 0, "row", 1, rows_)),
                          static_cast<std::int32_t>(fields.whole(file_, 1, "column", 1, cols_)), number()});
    }
    if (entries.size() < declared)
      file_.fail(start_, fmt::format("{} entries declared, {} found", declared, entries.size()));
    return loaded_variable(name, entries.assemble(rows_, cols_, 1, 1));
  }

  HostArray<double> read_numbers(std::int64_t declared) {
    file_.require_length(start_, declared, 2);
    require_room(file_.place(start_), rows_, cols_, declared, assembled_entry_bytes);
    HostArray<double> values(declared);
    for (double& value : values) value = number();
    if (declared > 0) require_end();
    return values;
  }

  /// With `ndims` the numbers go down the columns.
  Variable read_dense(const std::string& name) {
    return dense_variable(name, rows_, cols_, read_numbers(rows_ * cols_), keywords_.count("ndims") > 0);
  }

  Variable read_diagonal(const std::string& name) {
    EntryList entries;
    std::int32_t i = 0;
    for (const double value : read_numbers(std::min(rows_, cols_))) {
      entries.add(file_, {i, i, value});
      ++i;
    }
    return loaded_variable(name, entries.assemble(rows_, cols_, 0, 0));
  }

  /// For each column, the row of its 1; or the other way round.
  Variable read_permutation(const std::string& name) {
    rows_ = cols_ = count("size");
    const bool by_columns = keywords_["orient"] != "r";
    EntryList entries;
    std::int32_t i = 0;
    for (const double index : read_numbers(rows_)) {
      if (index < 1 || index > rows_) file_.fail(start_, fmt::format("index {} is not from 1 to {}", index, rows_));
      const auto other = static_cast<std::int32_t>(index) - 1;
      entries.add(file_, by_columns ? Entry{other, i, 1} : Entry{i, other, 1});
      ++i;
    }
    return loaded_variable(name, entries.assemble(rows_, cols_, 0, 0));
  }

  TextFile& file_;
  std::string_view line_;    ///< the next to be dealt with; empty at the end
  std::string_view unread_;  ///< what `number` has left of it
  std::vector<Parent> parents_;
  Variables variables_;

  // Of the variable being read.
  std::int64_t start_ = 0;
  std::map<std::string, std::string> keywords_;
  std::int64_t rows_ = 0;
  std::int64_t cols_ = 0;
  std::string refusal_;
};

}  // namespace

bool looks_like_octave(std::string_view head) {
  auto rest = head;
  bool after_name = false;
  for (auto lines = take_title(rest); lines > 0; --lines) {
    const auto line = trimmed(take_line(head));
    if (line.empty()) continue;
    const Keyword keyword = keyword_of(line);
    if (after_name && keyword.key == "type") return true;
    after_name = keyword.key == "name";
  }
  return false;
}

Variables read_octave(TextFile& file) { return OctaveReader(file).read(); }

}  // namespace sparsemark::detail
