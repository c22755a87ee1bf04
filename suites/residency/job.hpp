#pragma once

#include <optional>

#include "harness/variants.hpp"
#include "kernels/cg/textbook_iteration.hpp"
#include "suites/residency/ledger.hpp"

namespace sparsemark::detail {

enum class Mode {
  host,
  offload_all,   ///< the matrix and the vectors cross the link for every product
  offload_spmv,  ///< the matrix stays on the device, and the vectors on the host
  resident,
};

enum class Buffers {
  pageable,
  pinned,
  demoted,  ///< pinned, and moved out of the cores' own caches before they cross
};

inline constexpr std::array buffer_names{"pageable", "pinned", "pinned-demoted"};

struct Placement {
  static constexpr int tuned = 0;

  Mode mode;
  Buffers buffers = Buffers::pageable;
  /// Of the thread-a-row product, or `tuned` for the tuned plan and, when resident, the tuned CG.
  int team_size = tuned;

  bool offloads() const { return mode == Mode::offload_all || mode == Mode::offload_spmv; }
};

/// y = Ax or plain CG, with the data where a Placement puts it. Each step ends with a lap of the timer.
class Job {
 public:
  /// Allocates and uploads. `operand` is x of the product, or b of CG.
  Job(const Placement& placement, const HostMatrix& a, const HostArray<double>& operand, bool cg, bool time_parts);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  void product() { apply(1, operand_, 0, answer_); }
  /// Needs a zero answer, as there is at first.
  void start();
  CgResult iterate(std::int64_t count);

  /// y of the product, or x of CG.
  HostArray<double> answer();
  void fill_answer(double value);

  const LapTimer& timer() const { return timer_; }
  /// In memory on either side, and across the link, for one product or iteration.
  double moved_bytes() const;
  double link_bytes() const;
  double product_bytes() const;

  // The calls of TextbookIteration, on vectors that are on the device if the job is resident and else on the host.
  void apply(double alpha, const double* x, double beta, double* y);
  double dot(const double* x, const double* y);
  void axpy(double alpha, const double* x, double* y);
  void xpby(const double* x, double beta, double* y);
  void copy(const double* x, double* y);
  static void multiply(const double* /*x*/, const double* /*y*/, double* /*z*/) {
    throw std::logic_error("a Job has no preconditioner");
  }

 private:
  bool resident() const { return placement_.mode == Mode::resident; }
  Part vector_part() const { return resident() ? Part::kernel : Part::host_vector; }
  double* new_vector(std::int64_t length, device::Memory memory);
  void allocate(const HostMatrix& a, bool cg);
  void upload(const HostMatrix& a, const HostArray<double>& operand, bool cg);
  void multiply_there(double alpha, const double* x, double beta, double* y);

  LapTimer timer_;
  Placement placement_;
  std::int64_t rows_;
  std::int64_t cols_;
  std::optional<device::Matrix> host_matrix_;
  std::optional<device::Matrix> device_matrix_;
  std::vector<std::shared_ptr<double>> vectors_;
  double* operand_ = nullptr;
  double* answer_ = nullptr;
  double* device_x_ = nullptr;
  double* device_y_ = nullptr;
  std::unique_ptr<VectorOperators> calls_;
  std::unique_ptr<SpmvOperator> tuned_product_;
  std::unique_ptr<CgSolver> tuned_cg_;
  std::optional<TextbookIteration<Job, Job, double>> textbook_;
};

}  // namespace sparsemark::detail
