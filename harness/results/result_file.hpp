#pragma once

#include <string>
#include <vector>

#include "harness/json.hpp"
#include "matrices/support/output_file.hpp"

namespace sparsemark::detail {

/// The result that a journal's entries amount to, in the format of results/schema.json.
Json make_result(const std::vector<Json>& entries, bool complete);

/// Replaces the file in one step, so that it is whole whenever it is there. Throws InputError.
void write_result(const OutputFile& output, const Json& result);

/// Throws InputError if the file is not a result.
Json read_result(const std::string& path);

/// Whether there were cases to measure beside the roofs, and every one was skipped.
bool all_skipped(const Json& result);

/// 1 if any case was wrong or failed, or else 2 if any input was bad or all were skipped, or else 0.
int exit_status(const Json& result);

}  // namespace sparsemark::detail
