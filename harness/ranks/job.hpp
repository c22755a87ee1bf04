#pragma once
// The life of a job on several ranks. mpi.cpp or no_mpi.cpp supplies all but the launcher's variables.

#include <functional>
#include <string>

namespace sparsemark::detail::ranks {

/// What a launcher's environment variables say, without starting MPI.
struct Launch {
  int ranks = 0;  ///< 0 without a launcher
  int rank = 0;
  bool at_least = false;  ///< the launcher does not state the count, and only MPI can tell if there are more

  bool may_be_several() const { return ranks > 1 || at_least; }
};
Launch launch();

/// Empty if this build has no MPI.
std::string mpi_version();

/// Starts MPI, unless it is running or this build has none. Only for a process that a launcher has started.
void start();
bool started();
void finish();

struct Place {
  int node = 0;  ///< nodes are numbered in the order of their lowest ranks
  int local_rank = 0;
  int local_count = 1;
};
const Place& place();

/// How one rank's step ended.
struct Failure {
  enum Kind { none, unsupported, bad_input, no_memory, failure };

  Kind kind = none;
  std::string message;
};

/// The meeting at the end of `together`, `depth` calls deep. Returns the failure of the lowest rank that has one.
Failure agree(const Failure& own, int depth);

}  // namespace sparsemark::detail::ranks
