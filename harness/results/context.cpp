#include "harness/results/context.hpp"

#include <fmt/chrono.h>

#include <cstdlib>
#include <ctime>

#include "harness/device/device.hpp"
#include "harness/machine.hpp"
#include "harness/results/build_info.hpp"

namespace sparsemark::detail {

Json make_context(const Json& settings, const std::vector<std::string>& command) {
  std::vector<double> load(3);
  getloadavg(load.data(), 3);
  Json context = {{"sparsemark_format", result_format},
                  {"sparsemark_version", build_info.version},
                  {"commit", build_info.commit},
                  {"date", fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr)))},
                  {"executable", "sparsemark"},
                  {"command", command},
                  {"settings", settings},
                  {"backend", device::backend()},
                  {"build_type", build_info.build_type},
                  {"compiler", build_info.compiler},
                  {"flags", build_info.flags},
                  {"kokkos", device::kokkos_version()},
                  {"load_avg", load}};
  context.update(describe_host());
  return context;
}

std::string machine_name(const Json& context) {
  const std::string host =
      fmt::format("{}, {} cores", context.at("cpu").get<std::string>(), context.at("cores").get<int>());
  const Json gpu = context.value("gpu", Json());
  return gpu.is_null() ? host : gpu.at("name").get<std::string>() + " on " + host;
}

}  // namespace sparsemark::detail
