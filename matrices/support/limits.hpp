#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace sparsemark::detail {

constexpr std::int64_t max_dimension = std::numeric_limits<std::int32_t>::max();

/// Peak bytes for each entry: CSR alone, and CSR beside the unordered entries that it is assembled from.
constexpr double csr_entry_bytes = 12;
constexpr double assembled_entry_bytes = 28;

/// The least of the physical memory, `ulimit -v` and the limit of a job or container. It has a source file to itself
/// so that the fuzzers can link a small one.
double memory_bytes();

/// The least memory limit on a process's control group or on any above it, in version 1 or 2; infinite if there is
/// none. `membership` is a file like /proc/self/cgroup, and `mounts` a folder like /sys/fs/cgroup.
double cgroup_memory_limit(const std::string& membership, const std::string& mounts);

/// Throws UnsupportedInput, starting with `where`, if the shape is past 32-bit indices or if the matrix and the two
/// vectors of a product would not fit in memory. Sizes are doubles so that a caller's products cannot overflow.
void require_room(const std::string& where, double rows, double cols, double entries, double entry_bytes);

/// Throws InputError if there are very many entries, and a hundred for each place in the matrix. A small archive can
/// expand to that.
void require_few_duplicates(const std::string& where, double rows, double cols, double entries);

}  // namespace sparsemark::detail
