#include "harness/profile.hpp"

#include <algorithm>

#include "harness/device/device.hpp"
#include "harness/timing.hpp"

namespace sparsemark::detail {
namespace {

struct Profile {
  Counters seconds;
  int depth = 0;  ///< only the outermost part counts
  double* open = nullptr;
  Clock::time_point start;
};

/// Kokkos' callbacks carry no pointer of ours.
Profile* current = nullptr;

void begin_part(const char* label) {
  if (current == nullptr || current->depth++ > 0) return;
  current->open = &current->seconds[label];
  device::fence();
  current->start = Clock::now();
}

void end_part() {
  if (current == nullptr || --current->depth > 0) return;
  device::fence();
  *current->open += seconds_since(current->start);
}

}  // namespace

Counters profile(const std::function<void()>& call) {
  Profile parts;
  const std::unique_ptr<Profile, void (*)(Profile*)> running(current = &parts, [](Profile*) { current = nullptr; });
  device::watch_kernels(begin_part, end_part, call);
  return parts.seconds;
}

ProfiledPart::ProfiledPart(const char* label) { begin_part(label); }
ProfiledPart::~ProfiledPart() { end_part(); }

bool profiling() { return current != nullptr; }

}  // namespace sparsemark::detail
