#include "harness/ranks.hpp"

#include <algorithm>
#include <cstdlib>

#include "harness/ranks/job.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail::ranks {
namespace {

Failure failure_in(const std::function<void()>& step) {
  try {
    step();
    return {};
  } catch (const UnsupportedInput& error) {
    return {Failure::unsupported, error.what()};
  } catch (const InputError& error) {
    return {Failure::bad_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {Failure::no_memory, "the input does not fit in memory"};
  } catch (const std::exception& error) {
    return {Failure::failure, error.what()};
  }
}

int number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? -1 : std::atoi(text);
}

}  // namespace

Launch launch() {
  // Open MPI; MPICH, Intel MPI and srun with PMI; srun with PMIx. Slurm's own variables do not show that MPI can start.
  for (const auto& [ranks, rank] :
       {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}, std::pair{"PMI_SIZE", "PMI_RANK"},
        std::pair{"SLURM_STEP_NUM_TASKS", "PMIX_RANK"}}) {
    if (number_in(ranks) > 0 && number_in(rank) >= 0) return {number_in(ranks), number_in(rank)};
  }
  // Cray's PALS.
  const int rank = number_in("PALS_RANKID");
  return rank < 0 ? Launch{} : Launch{std::max(rank + 1, number_in("PALS_LOCAL_SIZE")), rank, true};
}

void gather(const void* part, std::size_t bytes, void* whole, int root) {
  const std::vector<std::size_t> sizes = all_gather(bytes);
  if (rank() != root) return world().exchange({{root, const_cast<void*>(part), bytes}}, {});
  std::vector<Message> receives;
  char* next = static_cast<char*>(whole);
  for (int other = 0; other < count(); next += sizes[other++]) {
    if (other != root) {
      receives.push_back({other, next, sizes[other]});
    } else if (next != part) {
      std::copy_n(static_cast<const char*>(part), bytes, next);
    }
  }
  world().exchange({}, receives);
}

std::vector<std::string> all_gather(const std::string& own) {
  const std::vector<std::size_t> sizes = all_gather(own.size());
  const std::size_t longest = *std::max_element(sizes.begin(), sizes.end());
  std::string padded = own;
  padded.resize(longest);
  std::string joined(longest * sizes.size(), '\0');
  world().all_gather(padded.data(), longest, joined.data());
  std::vector<std::string> all(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) all[i] = joined.substr(i * longest, sizes[i]);
  return all;
}

void together(const std::function<void()>& step) {
  if (count() == 1) return step();
  static int depth = 0;
  ++depth;
  const Failure own = failure_in(step);
  const Failure first = agree(own, depth--);
  if (first.kind == Failure::unsupported) throw UnsupportedInput(first.message);
  if (first.kind == Failure::bad_input) throw InputError(first.message);
  if (first.kind == Failure::no_memory) throw std::bad_alloc();
  if (first.kind == Failure::failure) throw std::runtime_error(first.message);
}

}  // namespace sparsemark::detail::ranks
