#pragma once

#include <array>
#include <optional>

#include "harness/device/device.hpp"
#include "harness/timing.hpp"
#include "operations/cg/operation.hpp"
#include "operations/cg/textbook.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {

enum class Part { allocation, upload, kernel, to_device, to_host, host_vector };

inline constexpr std::array part_names{"allocation", "upload", "kernel", "to_device", "to_host", "host_vector"};

/// Splits a stretch of time into parts with nothing left over: each lap takes all the time since the last.
class LapTimer {
 public:
  /// One that is not `keeping` does nothing, and so leaves the device's queue alone.
  explicit LapTimer(bool keeping) : keeping_(keeping) {}

  void lap(Part part, double bytes_copied = 0) {
    if (!keeping_) return;
    device::fence();
    const auto now = Clock::now();
    seconds_[static_cast<int>(part)] += seconds_since(last_, now);
    bytes_[static_cast<int>(part)] += bytes_copied;
    last_ = now;
  }

  double seconds(Part part) const { return seconds_[static_cast<int>(part)]; }
  double bytes(Part part) const { return bytes_[static_cast<int>(part)]; }
  double total_seconds() const { return seconds_since(start_, last_); }

 private:
  bool keeping_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  std::array<double, part_names.size()> seconds_{};
  std::array<double, part_names.size()> bytes_{};
};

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
  std::string gains_from() const;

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
  std::unique_ptr<VectorOperation<double>> calls_;
  std::unique_ptr<SpmvOperation<double>> tuned_product_;
  std::unique_ptr<CgOperation<double>> tuned_cg_;
  std::optional<TextbookIteration<Job, double>> textbook_;
};

void conclude_residency(const Review& review);

}  // namespace sparsemark::detail
