#include "matrices/folder.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "matrices/errors.hpp"
#include "matrices/poly_mesh.hpp"
#include "matrices/read/formats.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

/// `a/b.mtx` for `a/b.mtx.gz`, and `a/b` for `a/b.tar.gz`.
fs::path unpacked(fs::path path) {
  while (is_packed_extension(path.extension())) path.replace_extension();
  return path;
}

fs::path bare(const fs::path& path) { return unpacked(path).replace_extension(); }

/// A file with a matrix's extension, or one that cannot be opened, counts whatever it holds. A sweep then reports a
/// broken matrix instead of passing over it.
bool is_matrix_file(const fs::path& path) {
  const auto extension = lower_case(unpacked(path).extension().string());
  for (const char* usual : {".mtx", ".mm", ".csr", ".hb", ".rua", ".rsa", ".rra", ".rza", ".pua", ".psa", ".rb"}) {
    if (extension == usual) return true;
  }
  if (is_later_hypre_part(path)) return false;
  try {
    TextFile file(path);
    if (format_of(file) == Format::unknown) return extension == ".npz" || extension == ".npy" || extension == ".petsc";
    return holds_matrix(file);
  } catch (const InputError&) {
    return true;
  }
}

/// NAME_b and NAME_x beside NAME, and any NAME_… beside NAME in a folder NAME, which is an unpacked archive.
/// The name alone would not tell: HB/lund_b is a matrix.
bool is_companion(const fs::path& path, const std::set<fs::path>& bare_names) {
  const auto name = bare(path).filename().string();
  const auto folder = path.parent_path();
  const auto follows = [&](const std::string& matrix) {
    return name.rfind(matrix + "_", 0) == 0 && bare_names.count(folder / matrix) > 0;
  };
  const auto stem = name.substr(0, name.rfind('_'));
  if ((name == stem + "_b" || name == stem + "_x") && follows(stem)) return true;
  return follows(fs::absolute(path).lexically_normal().parent_path().filename());
}

}  // namespace

std::vector<std::string> matrix_files_in(const std::string& folder) {
  std::vector<fs::path> matrices;
  std::set<fs::path> bare_names;
  try {
    for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
      if (at->path().filename().string().front() == '.') {
        at.disable_recursion_pending();
      } else if (at->is_directory() && poly_mesh_at(at->path())) {
        matrices.push_back(at->path());
        at.disable_recursion_pending();
      } else if (at->is_regular_file() && is_matrix_file(at->path())) {
        bare_names.insert(bare(matrices.emplace_back(at->path())));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(folder + ": cannot be listed: " + lower_case(error.code().message()));
  }
  std::vector<std::string> files;
  for (const auto& path : matrices) {
    if (!is_companion(path, bare_names)) files.push_back(path);
  }
  if (files.empty()) throw InputError(folder + ": is a folder with no matrix files");
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace sparsemark::detail
