#include "suites/residency/kernels.hpp"

#include "harness/device/space.hpp"
#include "kernels/launch/lanes.hpp"
#include "kernels/spmv/csr_row.hpp"

namespace sparsemark::detail {

void multiply_on_device(const device::Matrix& a, int team_size, double alpha, const double* x, double beta, double* y) {
  const MultiplyRow<device::Csr> rows{CsrArrays(device::views_of(a)), {alpha, x, beta, y}};
  for_each_in_teams_of(device::Space(), "sparsemark::csr_row", a.rows, team_size, rows);
}

void multiply_on_host(const device::Matrix& a, double alpha, const double* x, double beta, double* y) {
  const device::HostSpace host;
  const auto matrix = device::views_of<CsrMatrix<device::HostSpace, double>>(a);
  CsrRow(host, matrix).run(host, {alpha, x, beta, y});
}

}  // namespace sparsemark::detail
