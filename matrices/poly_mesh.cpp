#include "matrices/poly_mesh.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "matrices/errors.hpp"
#include "matrices/generate/random.hpp"
#include "matrices/generate/values.hpp"
#include "matrices/read/foam.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

/// Like OpenFOAM, it takes the plain file if there is a compressed one too.
std::optional<fs::path> list_in(const fs::path& folder, const std::string& name) {
  for (const char* extension : {"", ".gz", ".bz2", ".xz", ".zst"}) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / (name + extension), ignored)) return folder / (name + extension);
  }
  return std::nullopt;
}

/// Half a mesh counts only under OpenFOAM's own name, so that the other half is reported as missing.
bool holds_mesh(const fs::path& folder) {
  const bool owner = list_in(folder, "owner").has_value();
  const bool neighbour = list_in(folder, "neighbour").has_value();
  return (folder / "").parent_path().filename() == "polyMesh" ? owner || neighbour : owner && neighbour;
}

std::pair<std::string, Labels> read_list(const std::string& folder, const std::string& name, std::int32_t least) {
  const auto path = list_in(folder, name);
  if (!path) throw InputError(fmt::format("{0}: this OpenFOAM mesh has no {1} or {1}.gz", folder, name));
  TextFile file(*path);
  return {*path, read_foam_labels(file, least)};
}

}  // namespace

std::optional<std::string> poly_mesh_at(const std::string& path) {
  const fs::path given = path;
  const fs::path parent = given.has_parent_path() ? given.parent_path() : ".";
  for (const char* name : {"owner", "neighbour"}) {
    if (list_in(given.parent_path(), name) == given && holds_mesh(parent)) return parent;
  }
  for (const fs::path& folder : {given, given / "polyMesh", given / "constant/polyMesh"}) {
    if (holds_mesh(folder)) return folder;
  }
  return std::nullopt;
}

HostMatrix read_poly_mesh(const std::string& folder) {
  const Labels owner = read_list(folder, "owner", 0).second;
  // Boundary faces come last. They have no neighbour, or in old versions the neighbour −1.
  const auto [path, listed] = read_list(folder, "neighbour", -1);
  const Labels& neighbour = listed;
  const auto faces = static_cast<std::int64_t>(neighbour.size());
  if (neighbour.size() > owner.size()) {
    throw InputError(fmt::format("{}: has {} faces, but only {} have an owner", path, faces, owner.size()));
  }
  if (const auto face = find_first(faces, [&](std::int64_t f) { return owner[f] == neighbour[f]; }); face < faces) {
    throw InputError(fmt::format("{}: face {} has cell {} on both sides", path, face, owner[face]));
  }
  std::int32_t cells = 0;
  for (const Labels* list : {&owner, &neighbour}) {
    if (!list->empty()) cells = std::max(cells, 1 + *std::max_element(list->begin(), list->end()));
  }
  if (cells > faces + static_cast<std::int64_t>(owner.size())) {
    throw InputError(fmt::format("{}: names cell {}, but has too few faces for so many cells", folder, cells - 1));
  }
  require_room(folder, cells, cells, 2 * faces + cells, assembled_entry_bytes);

  HostMatrix matrix =
      pattern_by_draws({0, cells}, cells, faces + cells, 0, [&](std::int64_t i, const Random&, auto emit) {
        if (i >= faces) return emit(i - faces, i - faces);
        if (neighbour[i] < 0) return;
        emit(owner[i], neighbour[i]);
        emit(neighbour[i], owner[i]);
      });
  fill_mesh_values(matrix);
  return matrix;
}

}  // namespace sparsemark::detail
