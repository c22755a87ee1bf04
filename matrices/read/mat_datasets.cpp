#include "matrices/read/mat_datasets.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <filesystem>

#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

/// Adds the elements of a sparse matrix's values, row indices or column pointers to the double at `sum`.
herr_t count_elements(hid_t root, const char* path, const H5L_info_t* link, void* sum) {
  const auto name = std::filesystem::path(path).filename();
  if (link->type != H5L_TYPE_HARD || (name != "data" && name != "ir" && name != "jc")) return 0;
  const hid_t object = H5Oopen(root, path, H5P_DEFAULT);
  if (H5Iget_type(object) == H5I_DATASET) {
    const hid_t shape = H5Dget_space(object);
    *static_cast<double*>(sum) += static_cast<hsize_t>(H5Sget_simple_extent_npoints(shape));
    H5Sclose(shape);
  }
  H5Oclose(object);
  return 0;
}

}  // namespace

void require_bounded_datasets(const SeekableFile& file) {
  double elements = 0;
  const hid_t root = H5Fopen(file.path().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  H5Lvisit(root, H5_INDEX_NAME, H5_ITER_NATIVE, count_elements, &elements);
  H5Fclose(root);
  if (8 * elements > most_inflated_bytes(file.bytes())) {
    throw InputError(fmt::format("{}: its sparse matrices would expand to {:.0f} MB; save it without compression",
                                 file.name(), 8e-6 * elements));
  }
}

}  // namespace sparsemark::detail
