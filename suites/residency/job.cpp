#include "suites/residency/job.hpp"

#include <algorithm>

#include "kernels/portability/host_cache.hpp"
#include "suites/residency/kernels.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {

using device::Memory;

Job::Job(const Placement& placement, const HostMatrix& a, const HostArray<double>& operand, bool cg, bool time_parts)
    : timer_(time_parts), placement_(placement), rows_(a.rows), cols_(a.cols) {
  allocate(a, cg);
  upload(a, operand, cg);
}

double* Job::new_vector(std::int64_t length, Memory memory) {
  return vectors_.emplace_back(device::zeroed_array(length, memory)).get();
}

void Job::allocate(const HostMatrix& a, bool cg) {
  const Mode mode = placement_.mode;
  const Memory own = resident() ? Memory::device : Memory::host;
  const Memory crossing = placement_.buffers == Buffers::pageable ? own : Memory::pinned_host;
  if (mode == Mode::host || mode == Mode::offload_all) host_matrix_.emplace(a, crossing);
  if (mode != Mode::host) device_matrix_.emplace(a, Memory::device, device::Matrix::Unfilled());
  if (placement_.offloads()) {
    device_x_ = new_vector(cols_, Memory::device);
    device_y_ = new_vector(rows_, Memory::device);
  }
  operand_ = new_vector(cols_, crossing);
  answer_ = new_vector(rows_, crossing);
  if (cg && !(resident() && placement_.team_size == Placement::tuned)) {
    calls_ = resident() ? own_vector_variant<double>().make(rows_) : host_vector_operators(rows_);
    textbook_.emplace(*this,
                      TextbookIteration<Job, double>::Vectors{new_vector(rows_, crossing), new_vector(rows_, crossing),
                                                              new_vector(rows_, crossing), nullptr});
  }
}

void Job::upload(const HostMatrix& a, const HostArray<double>& operand, bool cg) {
  if (!resident()) std::copy(operand.begin(), operand.end(), operand_);
  timer_.lap(Part::allocation);
  if (placement_.mode == Mode::host || placement_.mode == Mode::offload_all) return;

  device_matrix_->fill(a);
  if (resident()) device::copy_to_device(operand_, operand.data(), 8 * cols_);
  if (cg && !textbook_) {
    tuned_cg_ = make_tuned_cg(*device_matrix_, "none");
  } else if (placement_.team_size == Placement::tuned) {
    tuned_product_ = make_tuned_spmv(*device_matrix_);
  }
  timer_.lap(Part::upload);
}

void Job::multiply_there(double alpha, const double* x, double beta, double* y) {
  if (placement_.mode == Mode::host) {
    multiply_on_host(*host_matrix_, alpha, x, beta, y);
  } else if (tuned_product_) {
    tuned_product_->apply(alpha, x, beta, y);
  } else {
    multiply_on_device(*device_matrix_, placement_.team_size, alpha, x, beta, y);
  }
  timer_.lap(Part::kernel);
}

void Job::apply(double alpha, const double* x, double beta, double* y) {
  if (!placement_.offloads()) return multiply_there(alpha, x, beta, y);
  if (placement_.buffers == Buffers::demoted) {
    demote_from_cores(x, cols_);
    demote_from_cores(y, rows_);
    timer_.lap(Part::host_vector);
  }
  if (host_matrix_) {
    device_matrix_->fill(*host_matrix_);
    timer_.lap(Part::to_device, host_matrix_->bytes());
  }
  device::copy_to_device(device_x_, x, 8 * cols_);
  if (beta != 0) device::copy_to_device(device_y_, y, 8 * rows_);
  timer_.lap(Part::to_device, 8.0 * (cols_ + (beta != 0 ? rows_ : 0)));
  multiply_there(alpha, device_x_, beta, device_y_);
  device::copy_to_host(y, device_y_, 8 * rows_);
  timer_.lap(Part::to_host, 8.0 * rows_);
}

double Job::dot(const double* x, const double* y) {
  const double result = calls_->dot(x, y);
  timer_.lap(vector_part());
  return result;
}

void Job::axpy(double alpha, const double* x, double* y) {
  calls_->axpy(alpha, x, y);
  timer_.lap(vector_part());
}

void Job::xpby(const double* x, double beta, double* y) {
  calls_->xpby(x, beta, y);
  timer_.lap(vector_part());
}

void Job::copy(const double* x, double* y) {
  calls_->copy(x, y);
  timer_.lap(vector_part());
}

void Job::start() {
  tuned_cg_ ? tuned_cg_->start(operand_, answer_, 0) : textbook_->start(operand_, answer_, 0);
  timer_.lap(vector_part());
}

CgResult Job::iterate(std::int64_t count) {
  const CgResult result = tuned_cg_ ? tuned_cg_->iterate(count) : textbook_->iterate(count);
  timer_.lap(vector_part());
  return result;
}

HostArray<double> Job::answer() {
  if (!resident()) {
    HostArray<double> values(rows_);
    std::copy_n(answer_, rows_, values.begin());
    return values;
  }
  HostArray<double> values = device::download_array(answer_, rows_);
  timer_.lap(Part::to_host, 8.0 * rows_);
  return values;
}

void Job::fill_answer(double value) { device::fill(answer_, rows_, value, resident() ? Memory::device : Memory::host); }

std::string Job::gains_from() const {
  if (tuned_cg_) return tuned_cg_->gains_from();
  return tuned_product_ ? tuned_product_->gains_from() : "";
}

double Job::product_bytes() const {
  if (tuned_cg_) return tuned_cg_->product_bytes();
  return tuned_product_ ? tuned_product_->moved_bytes()
                        : (host_matrix_ ? host_matrix_ : device_matrix_)->product_bytes();
}

double Job::moved_bytes() const {
  if (tuned_cg_) return tuned_cg_->moved_bytes();
  return product_bytes() + (textbook_ ? 8.0 * standard(Preconditioner::none).moved_values * rows_ : 0);
}

double Job::link_bytes() const {
  if (!placement_.offloads()) return 0;
  return 8.0 * (rows_ + cols_) + (host_matrix_ ? host_matrix_->bytes() : 0);
}

}  // namespace sparsemark::detail
