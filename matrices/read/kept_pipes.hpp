#pragma once
// A pipe can be read only once, and a run may read its input in several suites and processes.

#include <string>

namespace sparsemark::detail {

/// If the SPEC names a pipe, copies it into a nameless temporary file, which this process and those that it starts then
/// read in its place. Throws InputError.
void keep_pipe(const std::string& spec);

/// The path of that copy if there is one, and otherwise the path itself.
std::string path_to_read(const std::string& path);

}  // namespace sparsemark::detail
