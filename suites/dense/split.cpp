#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "harness/ranks.hpp"
#include "harness/timing.hpp"
#include "suites/dense/cases.hpp"
#include "suites/dense/kernels.hpp"

namespace sparsemark::detail {
namespace {

using device::Memory;
using Bounds = std::vector<std::int64_t>;

/// What a rank's cases share: its copy of B, and on rank 0 the whole of C. Pinned, so that the link reads and writes
/// them where they lie.
template <class T>
struct Replicated {
  explicit Replicated(const GemmSize& size)
      : b(random_rows<T>(HostProduct<T>::seed_of_b, 0, size.k, size.n, Memory::pinned_host)),
        c(ranks::rank() == 0 ? size.m : 0, size.n, Memory::pinned_host) {}

  OwnedMatrix<T> b;
  OwnedMatrix<T> c;
};

/// One rank's rows of A and of C. Those of rank 0 come first, and go straight to their place in the whole of C.
template <class T>
class Share {
 public:
  Share(const Replicated<T>& shared, std::int64_t first, std::int64_t rows, double allowed_bytes)
      : a_(random_rows<T>(HostProduct<T>::seed_of_a, first, rows, shared.b.rows, Memory::pinned_host)),
        own_c_(ranks::rank() == 0 ? 0 : rows, shared.b.cols, Memory::pinned_host),
        c_((ranks::rank() == 0 ? shared.c : own_c_).block(0, 0, rows, shared.b.cols)) {
    if (rows == 0) return;
    const GemmSize size{rows, shared.b.cols, shared.b.rows};
    const double most_values = allowed_bytes / sizeof(T);
    pipeline_.emplace(Gemm<T>{a_.to_read(), shared.b.to_read(), c_}, true,
                      size.values() <= most_values ? Panels{size, size} : plan_panels(size, most_values),
                      DenseKernels<T>::make_queues());
  }

  PartSeconds run() { return pipeline_ ? pipeline_->run_serially() : PartSeconds(); }
  void poison() const { own_c_.poison(); }
  DenseMatrix<const T> a() const { return a_.to_read(); }
  const DenseMatrix<T>& c() const { return c_; }
  std::size_t c_bytes() const { return c_.rows * c_.cols * sizeof(T); }
  double link_bytes() const { return pipeline_ ? pipeline_->panels().link_values() * sizeof(T) : 0; }

 private:
  OwnedMatrix<T> a_;
  OwnedMatrix<T> own_c_;
  DenseMatrix<T> c_;
  std::optional<Pipeline<T>> pipeline_;
};

double median_of_three(const std::function<double()>& measure) {
  std::vector<double> seconds{measure(), measure(), measure()};
  std::sort(seconds.begin(), seconds.end());
  return seconds[1];
}

/// Each rank's rows a second on an even share, while all the others work on theirs.
template <class T>
std::vector<double> measured_speeds(const GemmSize& size, const Replicated<T>& shared, double allowed_bytes) {
  const std::int64_t rows = ceil_divide(size.m, ranks::count());
  std::optional<Share<T>> trial;
  ranks::together([&] { trial.emplace(shared, 0, rows, allowed_bytes).run(); });
  return ranks::all_gather(rows / median_of_three([&] {
                             ranks::barrier();
                             return trial->run().total();
                           }));
}

template <class T>
Prepared prepare_split(HostProduct<T>& host, const Replicated<T>& shared, const Bounds& bounds, double allowed_bytes) {
  std::vector<double> rows(ranks::count());
  for (int rank = 0; rank < ranks::count(); ++rank) rows[rank] = bounds[rank + 1] - bounds[rank];
  std::shared_ptr<Share<T>> share;
  ranks::together([&] {
    const std::int64_t first = bounds[ranks::rank()];
    share = std::make_shared<Share<T>>(shared, first, bounds[ranks::rank() + 1] - first, allowed_bytes);
  });

  const auto runs = std::make_shared<std::vector<PartSeconds>>();
  const auto gather = [share, &shared] {
    ranks::barrier();  // So that the wait for the slowest rank is not charged to the gather.
    return fenced_seconds([&] { ranks::gather(share->c().values, share->c_bytes(), shared.c.values); });
  };
  const auto run = [=] {
    runs->push_back(share->run());
    if (ranks::count() > 1) runs->back().gather = gather();
  };
  const auto verify = [=, &host, &shared] {
    shared.c.poison();
    share->poison();
    run();
    runs->clear();
    return ranks::rank() == 0 ? host.check(shared.c) : Verdict();
  };
  const double link_bytes = ranks::sum(share->link_bytes());
  Prepared prepared{{host.size.flops(), host.bytes(), link_bytes, 0},
                    run,
                    verify,
                    fmt::format("rows: {:.0f}", fmt::join(rows, ", "))};
  prepared.counters = [=, size = host.size] {
    Counters counters = median_parts(*runs);
    counters.insert(counters.end(),
                    {{"link_bytes", link_bytes}, {"devices", ranks::device_count()}, {"ranks", ranks::count()}});
    return with_size(counters, size);
  };
  prepared.trace = [rows] { return Trace{{}, {}, {{"rows_by_rank", rows}}}; };
  return prepared;
}

/// On one rank: what each of two devices would do. Its counters have the time of one thread's copy of its rows of C,
/// which is what a gather within a node comes to.
template <class T>
Prepared prepare_half(const GemmSize& size, const Replicated<T>& shared, double allowed_bytes) {
  const GemmSize half{ceil_divide(size.m, 2), size.n, size.k};
  const auto share = std::make_shared<Share<T>>(shared, 0, half.m, allowed_bytes);
  const auto runs = std::make_shared<std::vector<PartSeconds>>();
  const auto verify = [share, &shared] {
    shared.c.poison();
    share->run();
    return GemmReference<T>(share->a(), shared.b.to_read()).check(share->c().to_read());
  };
  Prepared prepared{{half.flops(), half.values() * sizeof(T), share->link_bytes(), 0},
                    [=] { runs->push_back(share->run()); },
                    verify};
  prepared.counters = [=, &shared] {
    const auto copy = [&] {
      std::memcpy(shared.c.values + half.m * size.n, shared.c.values, (size.m - half.m) * size.n * sizeof(T));
    };
    Counters counters = median_parts(*runs);
    counters.insert(counters.end(), {{"link_bytes", share->link_bytes()},
                                     {"copy_seconds", median_of_three([&] { return fenced_seconds(copy); })}});
    return with_size(counters, size);
  };
  return prepared;
}

}  // namespace

template <class T>
Group split_group(const std::shared_ptr<HostProduct<T>>& host, const DenseOptions& options) {
  const int cases = (ranks::count() == 1 ? 2 : 3) + (options.shares.empty() ? 0 : 1);
  Group group = dense_group(size_text(host->size), (device::is_gpu() ? 3 : 5) * host->bytes());
  const auto shared = std::make_shared<std::optional<Replicated<T>>>();
  group.load = [=, require_room = group.load] {
    require_room();
    shared->emplace(host->size);
    return std::nullopt;
  };
  const auto add = [&](const char* variant, const std::function<std::vector<double>(double allowed_bytes)>& weights) {
    group.cases.push_back({"gemm-split", variant, false, [=] {
                             const double allowed = device_allowance(options, cases);
                             return prepare_split(*host, **shared, share_bounds(host->size.m, weights(allowed)),
                                                  allowed);
                           }});
  };

  std::vector<double> first_alone(ranks::count());
  first_alone[0] = 1;
  add("one-device", [=](double) { return first_alone; });
  if (ranks::count() == 1) {
    group.cases.push_back({"gemm-half", "half-share", false,
                           [=] { return prepare_half(host->size, **shared, device_allowance(options, cases)); }});
  } else {
    add("even", [](double) { return std::vector<double>(ranks::count(), 1); });
    add("weighted", [=](double allowed) { return measured_speeds(host->size, **shared, allowed); });
  }
  if (!options.shares.empty()) add("given", [=](double) { return options.shares; });
  return group;
}

template Group split_group(const std::shared_ptr<HostProduct<double>>&, const DenseOptions&);
template Group split_group(const std::shared_ptr<HostProduct<float>>&, const DenseOptions&);

}  // namespace sparsemark::detail
