#pragma once
// The jobs' kernels, for code that compiles without Kokkos. All are queued. None waits, allocates or shares a buffer
// with another job, and each gives the same bits at every launch size and on every instance.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "harness/device/matrix.hpp"
#include "kernels/dense/matrix.hpp"
#include "kernels/krylov/stopping.hpp"
#include "suites/coschedule/queues.hpp"

namespace sparsemark::detail::coschedule {

struct Launch {
  const Instance& instance;
  /// The most of the instance's threads that a kernel takes. At 1 it has a thread for each item, however many.
  double size = 1;
  /// If set, gets the share of the device's threads that each kernel's shape can keep resident, by label.
  std::map<std::string, double>* occupancy = nullptr;
};

/// Random multiples of 2⁻¹⁶ in [0, 1), plus `low`, times `scale`.
void fill_random(const Launch& launch, const device::Vector& values, std::uint64_t seed, double low, double scale = 1);

/// Adds a hash of so many 8-byte words and their places to `digest`.
void add_digest(const Launch& launch, const void* words, std::int64_t count, std::uint64_t* digest);

/// y += x. 24 bytes an element.
void add(const Launch& launch, const device::Vector& x, const device::Vector& y);

/// A periodic grid with 2^bits points along each axis, x fastest. With no `y_bits` it is 2-D.
struct Grid {
  int x_bits;
  int y_bits;
  int z_bits;  ///< at least 2

  std::int64_t points() const { return std::int64_t{1} << (x_bits + y_bits + z_bits); }
};

inline constexpr double diffusion = 1.0 / 16;

/// to = from + diffusion·Σ(neighbour − from), over 4 or 6 neighbours. 16 bytes a point.
void diffuse(const Launch& launch, const Grid& grid, const double* from, double* to);

/// The dense suite's tuned product. A narrow launch takes C in panels.
void multiply(const Launch& launch, const Gemm<double>& gemm);

inline constexpr int fields = 5;
inline constexpr double time_step = 1.0 / 64;

/// Upwind transport of `fields` quantities, each stored after the last. The addressing is HostMesh's.
struct Transport {
  std::int32_t cells;
  std::int32_t faces;
  const std::int32_t* owned_start;
  const std::int32_t* neighbour;
  const std::int32_t* incoming_start;
  const std::int32_t* incoming_face;
  const double* velocity;
  double* flux;
  double* x;
};

void find_fluxes(const Launch& launch, const Transport& transport);
/// x -= time_step·(the flux out of the cell), for `count` fields from `first`, in one kernel.
void gather_fluxes(const Launch& launch, const Transport& transport, int first, int count);

/// Level-synchronous breadth-first search. The size of a frontier stays on the device.
struct Search {
  std::int32_t vertices;
  const std::int32_t* offsets;
  const std::int32_t* targets;
  std::int32_t* level;           ///< −1 if not reached
  std::int32_t* frontiers;       ///< two, of `vertices` each
  std::int32_t* frontier_sizes;  ///< by level; `vertices` of them
  double* level_sums;
};

/// Searches `depth` levels from `source`, and adds 1 + level to each vertex's sum, or sets it if `first`.
void search(const Launch& launch, const Search& graph, std::int32_t source, int depth, bool first);

inline constexpr int dimensions = 8;
inline constexpr int most_clusters = 256;

struct alignas(16) Centre {
  double at[dimensions];
  double half_square;
};

/// Lloyd's k-means. Coordinates are multiples of 2⁻¹⁶, so that a cluster's sums are exact in any order.
struct Clustering {
  std::int32_t points;  ///< even
  std::int32_t clusters;
  const double* coordinates;  ///< axis by axis
  std::int32_t* cluster_of;
  std::uint64_t* sums;  ///< for each cluster its coordinates times 2¹⁶, and then its count
  Centre* centres;
};

void empty_clusters(const Launch& launch, const Clustering& clustering);
/// Moves each centre to its cluster's mean, or an empty one's to the point of its own number; then assigns the points.
void improve_clusters(const Launch& launch, const Clustering& clustering);

enum class CgForm {
  plain,  ///< four launches an iteration
  fused,  ///< with Jacobi, and one launch for any number of iterations. A launch size is a part of its usual width.
};

/// CG from x = 0, with its scalars on the device.
struct CgCalls {
  std::function<void(const Launch&)> start;
  std::function<void(const Launch&, std::int64_t count)> iterate;
  /// Waits for the default instance. Until it has ended, the status is `iteration_limit`.
  std::function<CgResult()> result;
};

CgCalls make_cg(const device::Matrix& a, const device::Vector& b, const device::Vector& x, double tolerance,
                CgForm form);

}  // namespace sparsemark::detail::coschedule
