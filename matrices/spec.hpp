#pragma once

#include <string>
#include <vector>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// The values that a set's generated members get. CG needs the first; SpMV is measured on the second, so that no
/// variant gains from symmetry.
enum class SetValues { positive_definite, unsymmetric };

/// The single matrices that a SPEC names: the members of a set, a filter or a folder, a collection name as the index
/// spells it, or else the SPEC itself as it was typed. A name or a filter may download the index; a set never does.
/// Throws InputError for what can be seen without loading: a missing file, an unknown name, set, generator or option.
std::vector<std::string> expand_spec(const std::string& spec, SetValues values);

/// Reads, downloads or generates one matrix. Throws InputError, also for a SPEC that names several.
HostMatrix load_matrix(const std::string& spec);

/// The files that loading the SPEC's matrices would read, so that an output can keep clear of them. Throws as
/// `expand_spec` does.
std::vector<std::string> files_of(const std::string& spec);

/// Whether the SPEC names copies of a pattern, which results must not pass off as the real matrix.
bool is_tiled(const std::string& spec);

struct NamedSet {
  std::string name;  ///< with its `set:` prefix
  std::string summary;
};

std::vector<NamedSet> named_sets();

struct GeneratorHelp {
  std::string example;  ///< a valid SPEC
  std::string summary;  ///< one line, naming the options
};

std::vector<GeneratorHelp> generator_help();

}  // namespace sparsemark::detail
