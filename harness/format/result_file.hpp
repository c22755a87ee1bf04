#pragma once
// The files of a run: its result, in the format of results/schema.json, and the journal from which it can resume.

#include <fstream>

#include "harness/results/result.hpp"
#include "matrices/support/output_file.hpp"

namespace sparsemark::detail {

/// Replaces the file in one step, so that it is whole whenever it is there. Throws InputError.
void write_result(const OutputFile& output, const Result& result);

/// All but the traces and the suites' own figures. Throws InputError if the file is not a result.
Result read_result(const std::string& path);

/// What a run has finished, one JSON object a line: the context, then events as they come. Lines are only appended, so
/// a kill can damage the last one alone.
class Journal {
 public:
  /// Starts a journal at `path`, or in memory alone if that is empty.
  static Journal start(const std::string& path, const Context& context);

  /// Opens a journal to go on with it, dropping a last line that was cut short.
  static Journal reopen(const std::string& path);

  void append(const RunEvent& event);
  const Context& context() const { return context_; }
  const std::vector<RunEvent>& events() const { return events_; }

 private:
  void write(const std::string& line);

  std::string path_;
  std::ofstream file_;
  Context context_;
  std::vector<RunEvent> events_;
};

// Both throw InputError, naming the first field that keeps a run at `path` from being resumed.
void require_same(const Context& earlier, const Context& now, const std::string& path);
void require_same(const Platform& earlier, const Platform& now, const std::string& path);

/// The text as these files hold it, with U+FFFD for bytes that are not UTF-8.
std::string as_stored(const std::string& text);

}  // namespace sparsemark::detail
