#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"

namespace sparsemark::detail::ranks {

Communicator& world() {
  static Communicator alone;
  return alone;
}

std::string mpi_version() { return {}; }
void start() {}
bool started() { return false; }
void finish() {}

const Place& place() {
  static const Place only;
  return only;
}

Failure agree(const Failure& own, int /*depth*/) { return own; }

}  // namespace sparsemark::detail::ranks
