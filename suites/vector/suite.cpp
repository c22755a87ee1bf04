#include "harness/verify.hpp"
#include "suites/inputs.hpp"
#include "suites/suites.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

constexpr double alpha = 0.375;

struct Input {
  explicit Input(std::int64_t size) : length(size) {}

  std::int64_t length;
  HostArray<double> host_x = random_vector(length, 1);
  HostArray<double> host_y = random_vector(length, 2);
  Expected dot = expected_dot(host_x, host_y);
  Expected axpy = expected_axpy(alpha, host_x, host_y);
  device::Vector x{host_x};
  device::Vector y{length};
};

Prepared prepare_dot(const VectorVariant& variant, const Input& in) {
  const std::shared_ptr<VectorOperators> calls = variant.make(in.length);
  const auto run = [calls, &in] { return calls->dot(in.x.data(), in.y.data()); };
  const auto verify = [run, &in] {
    in.y.upload(in.host_y);
    HostArray<double> found(1);
    found[0] = run();
    return compare(found, in.dot);
  };
  const double bytes = 16.0 * in.length;
  return {{2.0 * in.length, bytes, bytes, bytes}, run, verify};
}

Prepared prepare_axpy(const VectorVariant& variant, const Input& in) {
  const std::shared_ptr<VectorOperators> calls = variant.make(in.length);
  const auto run = [calls, &in] { calls->axpy(alpha, in.x.data(), in.y.data()); };
  const auto verify = [run, &in] {
    in.y.upload(in.host_y);
    run();
    return compare(in.y.download(), in.axpy);
  };
  return {{2.0 * in.length, 24.0 * in.length, 24.0 * in.length, 16.0 * in.length}, run, verify};
}

}  // namespace

std::vector<Group> vector_groups(const Settings& settings) {
  const std::vector<int> powers = settings.full()    ? std::vector{12, 15, 18, 21, 24, 27}
                                  : device::is_gpu() ? std::vector{20, 27}
                                                     : std::vector{18, 25};
  std::vector<Group> groups;
  for (const int power : powers) {
    auto [group, input] = sized_group<Input>("vector", std::int64_t{1} << power);
    for (const VectorVariant& variant : vector_variants()) {
      group.cases.push_back(
          {"dot", variant.name, variant.peer, [variant, in = input] { return prepare_dot(variant, **in); }});
      group.cases.push_back(
          {"axpy", variant.name, variant.peer, [variant, in = input] { return prepare_axpy(variant, **in); }});
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace sparsemark::detail
