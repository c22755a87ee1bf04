// MATLAB's .mat files of versions 5 to 7 and 7.3, through matio.

#include <fmt/format.h>
#include <matio.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/binary_arrays.hpp"
#include "matrices/read/compressed_lines.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/read/mat_datasets.hpp"
#include "matrices/read/mat_elements.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

/// matio reports some damage only to its log, and goes on with zeros.
thread_local std::string complaint;

void keep_complaint(int level, char* message) {
  constexpr int least_grave = 1 << 2;  // MATIO_LOG_LEVEL_WARNING, which older versions do not publish.
  if (level <= least_grave && complaint.empty()) complaint = message;
}

class MatFile : public std::enable_shared_from_this<MatFile> {
 public:
  MatFile(TextFile& file, bool may_be_compressed) : file_(file) {
    static std::once_flag once;
    std::call_once(once, [] { Mat_LogInitFunc("sparsemark", keep_complaint); });
    complaint.clear();
    mat_.reset(Mat_Open(file_.path().c_str(), MAT_ACC_RDONLY));
    if (!mat_) fail_as_damaged(file_.name());
    if (Mat_GetVersion(mat_.get()) == MAT_FT_MAT5) elements_ = mat_elements(file_);
#ifdef SPARSEMARK_HAS_HDF5
    if (Mat_GetVersion(mat_.get()) == MAT_FT_MAT73) require_bounded_datasets(file_);
#endif
    const auto compressed = [](const MatElement& element) { return element.compressed; };
    if (!may_be_compressed && std::any_of(elements_.begin(), elements_.end(), compressed))
      fail_as_damaged(file_.name());
  }

  Variables list() {
    Variables variables;
    if (worth_inflating_all()) {
      for (const auto& element : elements_) {
        for (auto& variable : list_inflated(element)) variables.push_back(std::move(variable));
      }
      return variables;
    }
    while (matvar_t* variable = Mat_VarReadNextInfo(mat_.get())) {
      headers_.emplace_back(variable, Mat_VarFree);
      const auto first = variables.size(), index = headers_.size() - 1;
      if (variable->name != nullptr) add(variables, variable, variable->name);
      if (index >= elements_.size() || !elements_[index].compressed) continue;
      for (auto i = first; i < variables.size(); ++i) {
        variables[i].load = [self = shared_from_this(), index, place = i - first] {
          return self->load_inflated(self->elements_[index], place);
        };
      }
    }
    if (variables.empty() && !complaint.empty()) fail_as_damaged(file_.name());
    return variables;
  }

 private:
  [[noreturn]] static void fail_as_damaged(const std::string& where) {
    throw InputError(fmt::format("{}: cannot be read as a .mat file: {}", where,
                                 complaint.empty() ? "it is damaged" : "matio says " + excerpt(complaint)));
  }

  /// Listing a struct costs matio as much as inflating it, so then the inflated copies are listed, and kept to be read.
  bool worth_inflating_all() const {
    double members = 0, all = 0;
    for (const auto& element : elements_) {
      if (!element.compressed) return false;
      members += element.has_members ? element.inflated_bytes : 0;
      all += element.inflated_bytes;
    }
    return elements_.size() <= 32 && 2 * members > all;
  }

  Variables list_inflated(const MatElement& element) const {
    TextFile inflated(file_.name(), inflated_mat_file(file_, element));
    return std::make_shared<MatFile>(inflated, false)->list();
  }

  /// `place` counts the matrices within the element.
  HostMatrix load_inflated(const MatElement& element, std::size_t place) const {
    const Variables variables = list_inflated(element);
    if (place >= variables.size()) fail_as_damaged(file_.name());
    return variables[place].load();
  }

  void add(Variables& variables, matvar_t* variable, const std::string& name) {
    if (variable == nullptr || variable->rank != 2 || variable->dims == nullptr) return;
    const auto rows = static_cast<std::int64_t>(variable->dims[0]), cols = static_cast<std::int64_t>(variable->dims[1]);
    const auto type = variable->class_type;
    if (type == MAT_C_STRUCT && rows == 1 && cols == 1 && variable->data != nullptr) {
      char* const* fields = Mat_VarGetStructFieldnames(variable);
      for (unsigned i = 0; fields != nullptr && i < Mat_VarGetNumberOfFields(variable); ++i) {
        if (fields[i] != nullptr) add(variables, Mat_VarGetStructFieldByIndex(variable, i, 0), name + "." + fields[i]);
      }
    } else if (type == MAT_C_CELL && variable->data != nullptr && rows <= 1024 && cols <= 1024) {
      for (int i = 0; i < rows * cols; ++i)
        add(variables, Mat_VarGetCell(variable, i), fmt::format("{}{{{}}}", name, i + 1));
    } else if (type >= MAT_C_SPARSE && type <= MAT_C_UINT64 && rows >= 0 && cols >= 0 && !name.empty()) {
      variables.push_back({name, rows, cols, type == MAT_C_SPARSE,
                           [self = shared_from_this(), variable, name] { return self->load(*variable, name); }});
    }
  }

  static HostArray<double> values_of(const std::string& where, const void* data, matio_types stored,
                                     std::int64_t count) {
    const bool real = stored == MAT_T_DOUBLE || stored == MAT_T_SINGLE;
    const bool is_signed =
        stored == MAT_T_INT8 || stored == MAT_T_INT16 || stored == MAT_T_INT32 || stored == MAT_T_INT64;
    const NumberType type{real ? 'f' : is_signed ? 'i' : 'u', static_cast<int>(Mat_SizeOf(stored))};
    if (count > 0 && (data == nullptr || !type.supported())) fail_as_damaged(where);
    HostArray<double> values(count);
    if (count > 0) to_doubles(static_cast<const char*>(data), type, count, values.data());
    require_finite(where, values);
    return values;
  }

  static std::vector<EntryBatch> entries_of(const std::string& where, const matvar_t& variable) {
    const auto* sparse = static_cast<const mat_sparse_t*>(variable.data);
    const std::size_t rows = variable.dims[0], cols = variable.dims[1];
    if (sparse == nullptr || sparse->jc == nullptr || static_cast<std::size_t>(sparse->njc) != cols + 1)
      fail_as_damaged(where);
    CompressedLines lines;
    lines.by_columns = true;
    lines.starts.assign(sparse->jc, sparse->jc + cols + 1);
    const auto entries = lines.starts.back();
    if (!lines.spans(entries) || entries > sparse->nir || entries > sparse->ndata ||
        (entries > 0 && sparse->ir == nullptr)) {
      throw InputError(where + ": the column pointers do not rise from 0 to the count of entries");
    }
    const auto* indices = reinterpret_cast<const std::int32_t*>(sparse->ir);
    for (std::int64_t k = 0; k < entries; ++k) {
      if (static_cast<std::size_t>(indices[k]) >= rows) {
        throw InputError(fmt::format("{}: row {} is not from 1 to {}", where, indices[k] + 1.0, rows));
      }
    }
    // MATLAB writes a logical matrix's values as bytes, and may label them as doubles. They are all 1.
    const auto* values = variable.isLogical != 0 ? nullptr : static_cast<const double*>(sparse->data);
    const auto finite = [](double value) { return std::isfinite(value); };
    if (variable.isLogical == 0 &&
        (values == nullptr || variable.data_type != MAT_T_DOUBLE || !std::all_of(values, values + entries, finite))) {
      lines.values = values_of(where, sparse->data, variable.data_type, entries);
      values = lines.values.data();
    }
    return batch_lines(rows, lines, indices, values, Symmetry::general);
  }

  HostMatrix load(matvar_t& variable, const std::string& name) {
    const auto where = fmt::format("{}({})", file_.name(), name);
    if (variable.isComplex != 0) throw UnsupportedInput(where + ": complex matrices are not supported");
    const bool sparse = variable.class_type == MAT_C_SPARSE;
    const double rows = variable.dims[0], cols = variable.dims[1];
    // Until a sparse matrix of version 5 is read, matio keeps its capacity in nbytes.
    const bool has_capacity = Mat_GetVersion(mat_.get()) == MAT_FT_MAT5 && variable.data == nullptr;
    const double entries = !sparse ? rows * cols : has_capacity ? variable.nbytes : 0;
    if (!sparse && entries > 1100.0 * file_.bytes()) {
      throw InputError(fmt::format("{}: {:.0f} values declared, more than a file of {} bytes can hold", where, entries,
                                   file_.bytes()));
    }
    require_few_duplicates(where, rows, cols, entries);
    require_room(where, rows, cols, entries, assembled_entry_bytes);

    complaint.clear();
    if (Mat_VarReadDataAll(mat_.get(), &variable) != 0 || !complaint.empty()) fail_as_damaged(where);
    if (!sparse) {
      if (entries * Mat_SizeOf(variable.data_type) > variable.nbytes) fail_as_damaged(where);
      const auto values = values_of(where, variable.data, variable.data_type, entries);
      if (variable.isLogical != 0 &&
          std::any_of(values.begin(), values.end(), [](double value) { return value > 1; })) {
        throw InputError(where + ": is no valid logical matrix; if Octave wrote it, save double(A) instead");
      }
      return from_dense(rows, cols, values, true);
    }
    auto batches = entries_of(where, variable);
    headers_.clear();  // Makes room for the result.
    return assemble(rows, cols, std::move(batches));
  }

  SeekableFile file_;
  std::vector<MatElement> elements_;  ///< of version 5
  std::unique_ptr<mat_t, int (*)(mat_t*)> mat_{nullptr, Mat_Close};
  std::vector<std::unique_ptr<matvar_t, void (*)(matvar_t*)>> headers_;
};

}  // namespace

Variables read_matlab(TextFile& file) { return std::make_shared<MatFile>(file, true)->list(); }

}  // namespace sparsemark::detail
