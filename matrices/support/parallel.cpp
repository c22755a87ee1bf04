#include "matrices/support/parallel.hpp"

#include <omp.h>

#include <exception>

namespace sparsemark::detail {

int thread_count() { return omp_get_max_threads(); }

void for_each_task(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  std::exception_ptr failure;
  std::int64_t failed_task = count;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::int64_t i = 0; i < count; ++i) {
    try {
      task(i);
    } catch (...) {
#pragma omp critical(sparsemark_task_failure)
      if (i < failed_task) {
        failed_task = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sparsemark::detail
