#include "cli/arguments.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {

std::vector<StudyOption> read_study(const std::string& path) {
  throw InputError(path + ": this build cannot read study files; install toml++ and build again");
}

}  // namespace sparsemark::detail
