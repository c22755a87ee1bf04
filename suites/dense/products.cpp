// The products on one device: resident, or streamed through it.

#include "operations/dense/operation.hpp"
#include "suites/dense/cases.hpp"
#include "suites/dense/kernels.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
struct OnDevice {
  explicit OnDevice(HostProduct<T>& host)
      : c(host.size.m, host.size.n, device::Memory::device), a(host.a().on_device()), b(host.b().on_device()) {}

  OwnedMatrix<T> c;
  OwnedMatrix<T> a;
  OwnedMatrix<T> b;
};

template <class T>
Prepared prepare(const Variant<GemmOperation<T>>& variant, HostProduct<T>& host, const OnDevice<T>& in) {
  const auto run = [multiply = variant.make(), &in] { multiply({in.a.to_read(), in.b.to_read(), in.c}); };
  const auto verify = [run, &host, &in] {
    in.c.poison();
    run();
    in.c.download_to(host.c());
    return host.check(host.c());
  };
  Prepared prepared{on_every_rank({host.size.flops(), host.bytes(), host.bytes(), host.bytes()}), run, verify};
  prepared.counters = [size = host.size] { return with_size({}, size); };
  return prepared;
}

/// Past 512³ a CPU takes seconds for each call of these.
bool too_slow_unasked(const std::string& variant, const GemmSize& size) {
  const bool plain = variant == "naive" || variant.rfind("tiled", 0) == 0;
  return plain && !device::is_gpu() && size.flops() > GemmSize{512, 512, 512}.flops();
}

}  // namespace

template <class T>
Group resident_group(const std::shared_ptr<HostProduct<T>>& host, const DenseOptions& options) {
  Group group = dense_group(size_text(host->size), (device::is_gpu() ? 1 : 2) * host->bytes());
  const auto on_device = std::make_shared<std::optional<OnDevice<T>>>();
  for (const Variant<GemmOperation<T>>& variant : registry().of<GemmOperation<T>>()) {
    if (options.default_sizes && too_slow_unasked(variant.name, host->size)) continue;
    group.cases.push_back({"gemm", variant.name, variant.peer, [=] {
                             require_under_cap(host->bytes(), options);
                             if (!*on_device) on_device->emplace(*host);
                             return prepare(variant, *host, **on_device);
                           }});
  }
  return group;
}

template Group resident_group(const std::shared_ptr<HostProduct<double>>&, const DenseOptions&);
template Group resident_group(const std::shared_ptr<HostProduct<float>>&, const DenseOptions&);

namespace {

using device::Memory;

/// What the serial and the overlapped case share.
template <class T>
struct Streamed {
  Streamed(HostProduct<T>& host, bool pinned, double cap)
      : allowed_bytes(cap),
        panels(plan_panels(host.size, cap / sizeof(T))),
        a(pinned ? random_rows<T>(host.seed_of_a, 0, host.size.m, host.size.k, Memory::pinned_host) : host.a()),
        b(pinned ? random_rows<T>(host.seed_of_b, 0, host.size.k, host.size.n, Memory::pinned_host) : host.b()),
        c(pinned ? OwnedMatrix<T>(host.size.m, host.size.n, Memory::pinned_host) : host.c()),
        pipeline({a.to_read(), b.to_read(), c}, pinned, panels, DenseKernels<T>::make_queues()) {}

  double allowed_bytes;
  Panels panels;
  OwnedMatrix<T> a;
  OwnedMatrix<T> b;
  OwnedMatrix<T> c;
  Pipeline<T> pipeline;
};

template <class T>
Prepared prepare(HostProduct<T>& host, Streamed<T>& in, bool overlapped) {
  const auto runs = std::make_shared<std::vector<PartSeconds>>();
  const auto run = [&in, overlapped, runs] {
    overlapped ? in.pipeline.run_overlapped() : runs->push_back(in.pipeline.run_serially());
  };
  const auto verify = [run, runs, &host, &in] {
    in.c.poison();
    run();
    runs->clear();
    return host.check(in.c);
  };
  const double link_bytes = in.panels.link_values() * sizeof(T);
  Prepared prepared{on_every_rank({host.size.flops(), host.bytes(), link_bytes, 0}), run, verify, in.panels.text()};
  prepared.counters = [=, &host, &in] {
    Counters counters = overlapped ? Counters() : median_parts(*runs);
    counters.insert(counters.end(), {{"link_bytes", link_bytes},
                                     {"device_bytes", in.pipeline.device_bytes()},
                                     {"allowed_bytes", in.allowed_bytes},
                                     {"product_bytes", host.bytes()}});
    return with_size(counters, host.size);
  };
  return prepared;
}

}  // namespace

template <class T>
Group stream_group(const std::shared_ptr<HostProduct<T>>& host, const DenseOptions& options, bool pinned) {
  Group group = dense_group(size_text(host->size), (pinned ? 2.25 : 1.5) * host->bytes());
  const auto streamed = std::make_shared<std::optional<Streamed<T>>>();
  for (const std::string mode : {"serial", "overlapped"}) {
    const auto make = [=] {
      const double allowed = device_allowance(options, 1);
      if (!*streamed)
        streamed->emplace(*host, pinned, options.device_bytes ? allowed : std::min(host->bytes() / 4, allowed));
      return prepare(*host, **streamed, mode == "overlapped");
    };
    group.cases.push_back({"gemm-stream", mode + (pinned ? "-pinned" : ""), false, make});
  }
  return group;
}

template Group stream_group(const std::shared_ptr<HostProduct<double>>&, const DenseOptions&, bool);
template Group stream_group(const std::shared_ptr<HostProduct<float>>&, const DenseOptions&, bool);

}  // namespace sparsemark::detail
