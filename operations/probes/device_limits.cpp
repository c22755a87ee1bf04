#include <cmath>
#include <cstring>

#include "harness/device/device.hpp"
#include "harness/device/probes.hpp"
#include "harness/verify.hpp"
#include "operations/probes/probes.hpp"

namespace sparsemark::detail {
namespace {

using device::Vector;

Prepared prepare_flops(std::int64_t length, int steps) {
  // Near 1, so that the result still depends on the number of steps.
  constexpr double factor = 1 - 0x1p-14;
  constexpr double addend = 0x1p-10;
  const int chains = device::chain_count();
  const HostArray<double> start = random_vector(length, 1);
  const Vector a(start);
  const Vector b(length);
  const auto run = [=] { device::iterate_chains(a, steps, factor, addend, b); };
  const auto verify = [=] {
    const double decay = std::pow(factor, steps);
    const double limit = addend / (1 - factor);
    Expected expected{HostArray<double>(length), HostArray<double>(length)};
    for (std::int64_t i = 0; i < length; ++i) {
      expected.value[i] = chains * (limit + (start[i] + (chains - 1) / 2.0 - limit) * decay);
      expected.bound[i] = chains * 1e-9;
    }
    b.fill(NAN);
    run();
    return compare(b.download(), expected);
  };
  return {{2.0 * steps * chains * length, 16.0 * length, 16.0 * length, 0}, run, verify};
}

Prepared prepare_launch(bool wait) {
  const Vector counter(1);
  const Vector one(1, 1);
  const auto run = [=] {
    device::update(counter, one, 1);
    if (wait) device::fence();
  };
  return {{}, run, [=] {
            run();
            return Verdict{0, counter.download()[0] == 1 ? "" : "the kernel did not run once"};
          }};
}

Prepared prepare_link(std::int64_t bytes, bool upload, bool pinned) {
  const std::int64_t length = bytes / 8;
  const auto pageable = std::make_shared<HostArray<double>>(pinned ? 0 : length);
  const std::shared_ptr<void> host =
      pinned ? device::allocate(bytes, device::Memory::pinned_host) : std::shared_ptr<void>(pageable, pageable->data());
  const Vector on_device(length);
  const auto run = [=] {
    upload ? device::copy_to_device(on_device.data(), host.get(), bytes)
           : device::copy_to_host(host.get(), on_device.data(), bytes);
  };
  const auto verify = [=] {
    const HostArray<double> sent = random_vector(length, 1);
    const HostArray<double> stale = random_vector(length, 2);
    std::memcpy(host.get(), (upload ? sent : stale).data(), bytes);
    on_device.upload(upload ? stale : sent);
    run();
    const bool arrived = std::memcmp(upload ? on_device.download().data() : host.get(), sent.data(), bytes) == 0;
    return Verdict{0, arrived ? "" : "the copy differs"};
  };
  return {{0, 1.0 * bytes, 1.0 * bytes, 0}, run, verify};
}

}  // namespace

Group flops_group() {
  const std::int64_t length = device::is_gpu() ? 1 << 22 : 1 << 14;
  return {"", length, no_input, {{"flops", "fma", false, [=] { return prepare_flops(length, 2048); }}}};
}

Group launch_group() {
  return {"",
          1,
          no_input,
          {{"launch", "queued", false, [] { return prepare_launch(false); }},
           {"launch", "awaited", false, [] { return prepare_launch(true); }}}};
}

Group link_group() {
  Group group{"", 128 << 20, no_input};
  for (const bool upload : {true, false}) {
    for (const bool pinned : {true, false}) {
      group.cases.push_back({upload ? "upload" : "download", pinned ? "pinned" : "pageable", false,
                             [=, bytes = group.size] { return prepare_link(bytes, upload, pinned); }});
    }
  }
  return group;
}

namespace {

Prepared prepare_float_flops(std::int64_t length) {
  // One step more or fewer would show: it is four times the bound.
  constexpr int steps = 2048;
  constexpr float rate = 0x1p-10F;
  const HostArray<double> start = rounded<float>(random_vector(length, 1));
  const device::BasicVector<float> from(start);
  const device::BasicVector<float> to(length);
  const auto run = [=] { device::grow_float_chains(from.data(), length, steps, rate, to.data()); };
  const auto verify = [=] {
    const double growth = device::float_chains * (device::float_chains + 1) / 2.0 * std::pow(1.0 + rate, steps);
    Expected expected{start, start};
    for (std::int64_t i = 0; i < length; ++i) {
      expected.value[i] *= growth;
      expected.bound[i] = steps * FLT_EPSILON * std::abs(expected.value[i]);
    }
    to.fill(NAN);
    run();
    return compare(to.download(), expected);
  };
  return {{2.0 * steps * device::float_chains * length, 8.0 * length, 8.0 * length, 0}, run, verify};
}

}  // namespace

Group float_flops_group() {
  const std::int64_t length = device::is_gpu() ? 1 << 23 : 1 << 16;
  return {"", length, no_input, {{"float-flops", "fma", false, [=] { return prepare_float_flops(length); }}}};
}

}  // namespace sparsemark::detail
