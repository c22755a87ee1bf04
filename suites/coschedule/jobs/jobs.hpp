#pragma once

#include <array>

#include "harness/verify.hpp"
#include "suites/coschedule/kernels/kernels.hpp"
#include "suites/coschedule/logic/catalogue.hpp"

namespace sparsemark::detail::coschedule {

/// One copy of a job's arrays, inputs included, so that twins that run together share nothing in the cache.
struct Job {
  /// Step 0 starts afresh, whatever ran before.
  std::function<void(const Launch&, int step)> queue;
  /// On the device, once the last step has run.
  const void* answer = nullptr;
  std::int64_t answer_words = 0;
  /// Checks against the host. `run(end)` runs on from where it last stopped, up to step `end`. It must reach the end.
  std::function<Verdict(const std::function<void(int end)>& run)> verify;
};

/// A kind of job. `make` holds what its copies have in common on the host.
struct JobKind {
  std::string name;
  std::array<double, launch_sizes> sizes;  ///< as in Launch, the widest first
  int steps = 0;
  double flops = 0;  ///< of all the steps
  double bytes = 0;  ///< the least that they must move if no array stays in a cache from kernel to kernel
  std::function<Job()> make;
  /// Other ways to the answer, which need the device to themselves. Each is one step, and waits for it to end.
  std::vector<std::function<Job()>> rivals{};
};

struct Sizes {
  const char* name;
  std::int64_t roof_bytes;  ///< the working set on which the memory roof is measured
  double pair_seconds;      ///< how long each pair is watched

  struct {
    int cells, steps;
  } mesh;
  struct Stencil {
    Grid grid;
    int steps;
  } stencil_3d, stencil_2d;
  struct {
    int rows, cols, steps;
  } dense;
  struct {
    int length, steps;
  } add;
  struct {
    int vertices, searches;
  } graph;
  struct {
    int points, clusters, steps;
  } kmeans;
  int cg_side;
};

/// `gpu` aims at 20 to 50 ms a job on an H100, and about 200 for the finite-volume one.
// clang-format off
inline constexpr Sizes job_sizes[] = {
    {"gpu", 2048LL << 20, 0.008,
     {2'000'000, 240}, {{9, 8, 8}, 82}, {{13, 0, 12}, 96}, {4224, 2048, 21}, {1 << 25, 66}, {1'000'000, 72},
     {1 << 20, most_clusters, 120}, 300},
    {"cpu", 512 << 20, 0.02,
     {200'000, 16}, {{8, 7, 7}, 4}, {{11, 0, 11}, 4}, {768, 512, 4}, {1 << 22, 8}, {200'000, 4},
     {1 << 15, most_clusters, 4}, 100},
    {"tiny", 1 << 20, 0.0002,
     {501, 5}, {{3, 2, 3}, 3}, {{5, 0, 3}, 3}, {70, 37, 3}, {1001, 3}, {500, 3},
     {600, 7, 4}, 9}};
// clang-format on

std::array<JobKind, 2> finite_volume_jobs(const Sizes& sizes);  ///< with the gather whole, and split
JobKind stencil_job(const Sizes::Stencil& size);
JobKind dense_job(const Sizes& sizes);
JobKind add_job(const Sizes& sizes);
JobKind search_job(const Sizes& sizes);
JobKind kmeans_job(const Sizes& sizes);
JobKind cg_job(const Sizes& sizes);
/// Ax = A·1, to the default tolerance. Throws UnsupportedInput unless CG with Jacobi solves it.
JobKind solve_job(const std::string& spec, HostMatrix a);

}  // namespace sparsemark::detail::coschedule
