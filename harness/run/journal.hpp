#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "harness/json.hpp"

namespace sparsemark::detail {

/// What a run has finished, one JSON object a line: the context, then workers and groups as they come. Lines are only
/// appended, so a kill can damage the last one alone.
class Journal {
 public:
  /// Starts a journal at `path`, or in memory alone if that is empty.
  static Journal start(const std::string& path, const Json& context);
  /// Opens a journal to go on with it, dropping a last line that was cut short.
  static Journal reopen(const std::string& path);

  void append(const Json& entry);

  const Json& context() const { return entries_.front(); }
  const std::vector<Json>& entries() const { return entries_; }

 private:
  std::string path_;
  std::ofstream file_;
  std::vector<Json> entries_;
};

}  // namespace sparsemark::detail
