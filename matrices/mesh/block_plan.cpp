#include "matrices/mesh/block_plan.hpp"

#include <numeric>
#include <utility>

#include "matrices/mesh/mesh.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {

int choose_block_size(const HostMesh& mesh, std::int64_t scratch_bytes, int teams) {
  constexpr std::int64_t least_faces = 2048;
  const std::int64_t balanced = mesh.cells / (std::int64_t{8} * teams * block_unit);
  const std::int64_t worthwhile = ceil_divide(least_faces * mesh.cells / std::max(mesh.faces(), 1), block_unit);
  const std::int64_t fits = std::min<std::int64_t>(scratch_bytes / scratch_bytes_per_cell, max_block_size) / block_unit;
  return block_unit * std::max<std::int64_t>(1, std::min(std::max(balanced, worthwhile), fits));
}

std::vector<std::int64_t> faces_by_diagonal(const HostMesh& mesh, int block_size) {
  const std::int64_t ranges = std::max<std::int64_t>(1, ceil_divide(mesh.cells, block_size));
  const int parts = thread_count();
  std::vector<std::vector<std::int64_t>> counts(parts, std::vector<std::int64_t>(ranges));
  for_each_task(parts, [&](std::int64_t part) {
    for (auto face = mesh.faces() * part / parts; face < mesh.faces() * (part + 1) / parts; ++face) {
      ++counts[part][mesh.neighbour[face] / block_size - mesh.owner[face] / block_size];
    }
  });
  for (int part = 1; part < parts; ++part) {
    std::transform(counts[0].begin(), counts[0].end(), counts[part].begin(), counts[0].begin(), std::plus());
  }
  return counts[0];
}

std::vector<int> dense_diagonals(const std::vector<std::int64_t>& faces) {
  constexpr std::size_t most = 1024;  // Each costs two launches.
  const auto ranges = static_cast<double>(faces.size());
  // The blocks on the main diagonal are half blocks.
  const double mean = std::accumulate(faces.begin(), faces.end(), 0.0) / (ranges * ranges / 2);
  std::vector<int> kept{0};
  for (int k = 1; k < ranges && kept.size() < most; ++k) {
    if (static_cast<double>(faces[k]) / (ranges - k) > 1.25 * mean) kept.push_back(k);
  }
  return kept;
}

std::vector<int> first_diagonals(const std::vector<std::int64_t>& faces, int count) {
  std::vector<int> kept(std::min<std::size_t>(count, faces.size()));
  std::iota(kept.begin(), kept.end(), 0);
  return kept;
}

namespace {

/// Sorts each range's faces into slots: one for each kept diagonal, and a last for the remainder.
class Slots {
 public:
  Slots(const HostMesh& mesh, int block_size, const std::vector<int>& kept)
      : ranges(ceil_divide(mesh.cells, block_size)),
        rest(kept.size()),
        mesh_(mesh),
        block_size_(block_size),
        slot_of_diagonal_(std::max(ranges, kept.back() + 1), rest),
        numbers_(ranges * (rest + std::size_t{1})) {
    for (int slot = 0; slot < rest; ++slot) slot_of_diagonal_[kept[slot]] = slot;
  }

  std::int32_t first_cell(std::int64_t range) const { return std::min<std::int64_t>(range * block_size_, mesh_.cells); }
  std::int32_t& number(std::int64_t range, int slot) { return numbers_[range * (rest + 1) + slot]; }

  /// Calls `body(face, number)` with the number that belongs to the face's range and slot.
  template <class Body>
  void for_each_face(const Body& body) {
    for_each_task(ranges, [&](std::int64_t range) {
      const std::int32_t end = mesh_.owned_start[first_cell(range + 1)];
      for (auto face = mesh_.owned_start[first_cell(range)]; face < end; ++face) {
        body(face, number(range, slot_of_diagonal_[mesh_.neighbour[face] / block_size_ - range]));
      }
    });
  }

  const int ranges;
  const int rest;

 private:
  const HostMesh& mesh_;
  int block_size_;
  std::vector<int> slot_of_diagonal_;
  std::vector<std::int32_t> numbers_;
};

/// Lists the blocks by phase, and turns each slot's count of faces into the place of its first.
void lay_out(Slots& slots, BlockPlan& plan) {
  std::int32_t next = 0;
  const auto place = [&](std::int32_t& number) { next += std::exchange(number, next); };
  for (int slot = 0; slot < slots.rest; ++slot) {
    const int k = plan.kept[slot];
    // Blocks (i, i + k) and (i + k, i + 2k) share a range, so runs of k blocks take turns.
    for (int turn = 0; turn < 2; ++turn) {
      for (int i = 0; i < slots.ranges; ++i) {
        if (k == 0 ? turn != 0 : i / k % 2 != turn || slots.number(i, slot) == 0) continue;
        place(slots.number(i, slot));
        plan.block_start.push_back(next);
        plan.spans.insert(plan.spans.end(), {slots.first_cell(i), slots.first_cell(i + 1) - slots.first_cell(i), 0, 0});
      }
      if (plan.blocks() > plan.phase_start.back()) plan.phase_start.push_back(plan.blocks());
    }
  }
  for (int i = 0; i < slots.ranges; ++i) place(slots.number(i, slots.rest));
}

/// Parts the faces of one owner, so that a GPU's lanes do not contend for its sum and a CPU does not wait for it.
void interleave(std::int32_t* faces, int count) {
  constexpr int stride = 8;
  constexpr int window = 256;
  for (int done = 0; done < count; done += window) {
    std::int32_t before[window];
    const int length = std::min(window, count - done);
    std::copy_n(faces, length, before);
    for (int first = 0; first < stride; ++first) {
      for (int i = first; i < length; i += stride) *faces++ = before[i];
    }
  }
}

void fill_block(const HostMesh& mesh, std::int64_t block, BlockPlan& plan) {
  const std::int32_t begin = plan.block_start[block];
  const std::int32_t end = plan.block_start[block + 1];
  std::int32_t* const span = &plan.spans[4 * block];
  std::int32_t* const faces = plan.order.data();
  std::int32_t neighbour_base = span[0];
  if (block >= plan.phase_start[1]) {
    const auto by_neighbour = [&](std::int32_t a, std::int32_t b) { return mesh.neighbour[a] < mesh.neighbour[b]; };
    const auto [lowest, highest] = std::minmax_element(faces + begin, faces + end, by_neighbour);
    span[0] = mesh.owner[faces[begin]];
    span[1] = mesh.owner[faces[end - 1]] - span[0] + 1;
    span[2] = mesh.neighbour[*lowest];
    span[3] = mesh.neighbour[*highest] - span[2] + 1;
    neighbour_base = span[2] - span[1];
  }
  interleave(faces + begin, end - begin);
  for (auto i = begin; i < end; ++i) {
    const std::uint32_t neighbour = mesh.neighbour[faces[i]] - neighbour_base;
    plan.places[i] = (mesh.owner[faces[i]] - span[0]) | neighbour << 16;
  }
}

void fill_remainder(const HostMesh& mesh, BlockPlan& plan) {
  const Labels faces(plan.order.begin() + plan.block_start.back(), plan.order.end());
  plan.rest_owner = gathered(mesh.owner, faces);
  plan.rest_neighbour = gathered(mesh.neighbour, faces);
  std::vector<bool> touched(mesh.cells);
  for (const Labels* ends : {&plan.rest_owner, &plan.rest_neighbour}) {
    for (const std::int32_t cell : *ends) touched[cell] = true;
  }
  for (std::int32_t cell = 0; cell < mesh.cells; ++cell) {
    if (touched[cell]) plan.rest_cells.push_back(cell);
  }
}

}  // namespace

BlockPlan plan_blocks(const HostMesh& mesh, int block_size, const std::vector<int>& kept) {
  BlockPlan plan;
  plan.block_size = block_size;
  plan.kept = kept;
  Slots slots(mesh, block_size, kept);
  slots.for_each_face([](std::int32_t /*face*/, std::int32_t& count) { ++count; });
  lay_out(slots, plan);
  plan.order.resize(mesh.faces());
  slots.for_each_face([&](std::int32_t face, std::int32_t& next) { plan.order[next++] = face; });
  plan.places.resize(plan.block_start.back());
  for_each_task(plan.blocks(), [&](std::int64_t block) { fill_block(mesh, block, plan); });
  fill_remainder(mesh, plan);
  return plan;
}

}  // namespace sparsemark::detail
