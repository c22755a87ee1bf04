#pragma once
// What a worker reports of each case. docs/results.md describes the fields.

#include <array>
#include <cstdint>

#include "harness/results/fields.hpp"

namespace sparsemark::detail {

/// What one timed operation is.
enum class Operation { call, product, iteration, solution, gemm, probe };
constexpr auto names_of(Operation /*kind*/) {
  return std::array{"call", "product", "iteration", "solution", "gemm", "probe"};
}

enum class Status {
  ok,
  wrong,      ///< it ran, and its result failed the check
  failed,     ///< it threw or crashed
  bad_input,  ///< its matrix could not be read
  skipped,    ///< it does not apply, or does not fit
};
constexpr auto names_of(Status /*kind*/) { return std::array{"ok", "wrong", "failed", "bad-input", "skipped"}; }

using Counters = Named<double>;
using Parameters = Named<std::string>;
using Series = Named<std::vector<double>>;

/// What a case is, so that no reader need guess from its name.
struct Meaning {
  using Flat = void;
  Operation operation = Operation::call;
  std::optional<std::string> preconditioner{};
  std::optional<bool> transfers{};  ///< set if its time includes copies between the host and the device
  std::optional<bool> baseline{};   ///< set if it is there only for the others to be measured against
  SPARSEMARK_FIELDS(operation, preconditioner, transfers, baseline)
};

/// For one operation.
struct Work {
  using Flat = void;
  double flops = 0;
  double effective_bytes = 0;    ///< the same for every variant; compares them
  double moved_bytes = 0;        ///< the least that this variant must move; places it on the roofline
  double working_set_bytes = 0;  ///< decides which roof applies; 0 if none does
  SPARSEMARK_FIELDS(flops, effective_bytes, moved_bytes, working_set_bytes)

  Work times(double count) const {
    return {count * flops, count * effective_bytes, count * moved_bytes, count * working_set_bytes};
  }
};

struct Residuals {
  std::vector<std::int64_t> iterations;
  std::vector<double> relative;  ///< the residual after each of those
  SPARSEMARK_FIELDS(iterations, relative)
};

/// The course of a run, or the shape of a plan, for the report to draw.
struct Trace {
  std::optional<Residuals> residuals{};
  Counters kernel_seconds{};  ///< for one iteration, by label
  Series series{};
  SPARSEMARK_FIELDS(residuals, kernel_seconds, series)
};

/// As matrices/sparsity_plot.hpp describes it.
struct SparsityPlot {
  struct Bin {
    std::int64_t from = 0;
    std::int64_t to = 0;
    std::int64_t rows = 0;
    SPARSEMARK_FIELDS(from, to, rows)
  };
  std::vector<std::string> thumbnail;
  std::vector<Bin> row_lengths;
  SPARSEMARK_FIELDS(thumbnail, row_lengths)
};

struct MatrixFacts {
  using Flat = void;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::string fingerprint;
  bool tiled = false;                   ///< copies of a real pattern, not the real matrix
  std::optional<std::string> sha256{};  ///< of its archive, if it comes from the collection
  std::optional<SparsityPlot> plot{};   ///< a result keeps it once, in its context
  SPARSEMARK_FIELDS(rows, cols, entries, fingerprint, tiled, sha256, plot)
};

struct Sample {
  std::int64_t operations = 0;
  double seconds = 0;      ///< for one operation
  double cpu_seconds = 0;  ///< of the calling thread, for one operation
  int process = 0;
  SPARSEMARK_FIELDS(operations, seconds, cpu_seconds, process)
};

/// From a run of its own, which is long enough for the counters.
struct Energy {
  double joules = 0;  ///< for one operation, in all the parts of `watts`
  Counters watts;     ///< of each part that has a counter: gpu, cpu or dram
  SPARSEMARK_FIELDS(joules, watts)
};

/// What became of one case. The members from `work` on are for one that is ok.
struct Record {
  std::string suite;
  std::string kernel;
  std::string variant;
  bool peer = false;
  Meaning meaning;
  std::string matrix;                ///< its SPEC, if the input is a matrix
  std::optional<std::int64_t> size;  ///< otherwise its elements or bytes
  Parameters parameters;
  int host_threads = 0;
  std::optional<MatrixFacts> facts;
  std::optional<std::string> plan;
  std::optional<std::string> gains_from;  ///< what its layout gains from beside the pattern
  Status status = Status::failed;
  std::string message;

  Work work;
  double setup_seconds = 0;
  double error = 0;
  std::optional<std::int64_t> operations_per_call;
  Counters counters;
  Trace trace;
  std::optional<Energy> energy;
  std::vector<Sample> samples;
  SPARSEMARK_FIELDS(suite, kernel, variant, peer, meaning, matrix, size, parameters, host_threads, facts, plan,
                    gains_from, status, message, work, setup_seconds, error, operations_per_call, counters, trace,
                    energy, samples)

  bool ok() const { return status == Status::ok; }
  bool is_probe() const { return meaning.operation == Operation::probe; }
};

}  // namespace sparsemark::detail
