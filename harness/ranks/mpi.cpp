#include <dlfcn.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "harness/device/device.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/text.hpp"
#include "harness/timing.hpp"
#include "kernels/distributed/mpi_communicator.hpp"

namespace sparsemark::detail::ranks {
namespace {

/// How long a rank with an error waits for the others to finish their step.
constexpr std::chrono::seconds patience{5};

/// The last one is in use. Those before it may hold messages that an error left behind.
std::vector<std::unique_ptr<MpiCommunicator>> worlds;
Place own_place;

/// Asked of the library that is loaded, which may not be the one that the program was built with.
bool takes_device_memory() {
  if (const char* wish = std::getenv("SPARSEMARK_DEVICE_BUFFERS")) return std::string(wish) != "0";
  if (!device::is_gpu()) return true;
  if (device::pools_memory()) return false;
  for (const char* name : {"MPIX_Query_cuda_support", "MPIX_Query_rocm_support", "MPIX_Query_hip_support"}) {
    const bool for_us = (std::string(name).find("cuda") != std::string::npos) == (device::backend() == "cuda");
    const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name));
    if (for_us && query != nullptr && query() != 0) return true;
  }
  return false;
}

/// MPI_COMM_WORLD itself is kept for `agree`, whose calls must never match a step's.
void renew_world() {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  worlds.push_back(std::make_unique<MpiCommunicator>(copy, takes_device_memory()));
}

Place find_place() {
  Place found;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank(), MPI_INFO_NULL, &node);
  MpiCommunicator neighbours(node, false);
  found.local_rank = neighbours.rank();
  found.local_count = neighbours.count();
  const std::vector<int> local_ranks = all_gather(found.local_rank);
  found.node = static_cast<int>(std::count(local_ranks.begin(), local_ranks.begin() + rank(), 0));
  neighbours.broadcast(&found.node, sizeof found.node, 0);
  return found;
}

/// Several ranks may give up. Each tells the others, and stays silent if it was told first, or at the same time by a
/// lower rank.
[[noreturn]] void give_up(const Failure& own) {
  const auto told_by = [](int source) {
    int told = 0;
    MPI_Iprobe(source, 0, MPI_COMM_WORLD, &told, MPI_STATUS_IGNORE);
    return told != 0;
  };
  bool silent = told_by(MPI_ANY_SOURCE);
  for (int other = 0; other < count() && !silent; ++other) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  for (const auto end = Clock::now() + patience / 5; !silent && Clock::now() < end;) {
    told_by(rank());  // Moves the messages along.
    for (int lower = 0; lower < rank(); ++lower) silent = silent || told_by(lower);
  }
  if (silent) {
    std::this_thread::sleep_for(patience);
  } else {
    fmt::print(stderr, "sparsemark: rank {}: {}\n", rank(), printable(own.message));
  }
  MPI_Abort(MPI_COMM_WORLD, own.kind == Failure::failure ? 1 : 2);
  std::abort();
}

}  // namespace

Communicator& world() {
  static Communicator alone;
  return worlds.empty() ? alone : *worlds.back();
}

std::string mpi_version() {
  char text[MPI_MAX_LIBRARY_VERSION_STRING] = {};
  int length = 0;
  MPI_Get_library_version(text, &length);
  const std::string whole = text;
  return printable(whole.substr(0, whole.find_first_of(",\n")));
}

void start() {
  if (started()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  renew_world();
  own_place = find_place();
}

bool started() { return !worlds.empty(); }

void finish() {
  if (!started()) return;
  worlds.clear();
  MPI_Finalize();
}

const Place& place() { return own_place; }

Failure agree(const Failure& own, int depth) {
  // A rank that has left or skipped an inner step comes to that step's meeting, and then waits on for its own.
  for (;;) {
    int most[] = {own.kind == Failure::none ? -count() : -rank(), depth};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, most, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
    const auto end = Clock::now() + patience;
    for (int met = 0; MPI_Test(&request, &met, MPI_STATUS_IGNORE), met == 0;) {
      if (own.kind != Failure::none && Clock::now() > end) give_up(own);
    }

    Failure first;
    if (const int culprit = -most[0]; culprit < count()) {
      renew_world();
      first = {all_gather(own.kind)[culprit], all_gather(own.message)[culprit]};
      if (culprit > 0) first.message = fmt::format("rank {}: {}", culprit, first.message);
    }
    if (most[1] == depth) return first;
  }
}

}  // namespace sparsemark::detail::ranks
