#include "suites/suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/results/text.hpp"
#include "suites/dense/cases.hpp"

namespace sparsemark::detail {
namespace {

std::string parts_text(const Row& row) {
  std::vector<std::string> parts;
  for (const auto& [name, field] : {std::pair{"staging", "staging_seconds"},
                                    {"upload", "to_device_seconds"},
                                    {"compute", "kernel_seconds"},
                                    {"download", "to_host_seconds"},
                                    {"gather", "gather_seconds"}}) {
    const double seconds = row.counters.at(field);
    if (seconds > row.seconds() / 500) parts.push_back(fmt::format("{} {}", name, duration_text(seconds)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// The saving is counted from the link's and the kernel's times alone, so staging that is not hidden counts against it.
std::string streaming(const Row& serial, Row& overlapped, bool gpu) {
  const std::string text = fmt::format(
      "Streamed from {} memory through {} of its {}, in {}, it takes {} one part at a time ({}) and {} overlapped",
      serial.variant == "serial" ? "ordinary" : "pinned", bytes_text(serial.counters.at("device_bytes")),
      bytes_text(serial.counters.at("product_bytes")), serial.plan.value_or(""), duration_text(serial.seconds()),
      parts_text(serial), duration_text(overlapped.seconds()));
  if (!gpu) return text + ". This build has no device: the link is a copy between host buffers, and nothing overlaps.";
  const double transfer = serial.counters.at("to_device_seconds") + serial.counters.at("to_host_seconds");
  const double compute = serial.counters.at("kernel_seconds");
  const double hidden = (transfer + compute - overlapped.seconds()) / std::min(transfer, compute);
  overlapped.counters["hidden_share"] = hidden;
  if (hidden <= 0) return text + ", which is no less than transfer and compute together.";
  return text + fmt::format(", which hides {:.0f}% of the {}{}.", 100 * hidden,
                            transfer < compute ? "transfer" : "compute",
                            hidden > 1 ? " (copies overlap each other too, and waits are saved)" : "");
}

/// What more devices gain at each size, in order of flops.
class Gains {
 public:
  void add(const Row& one_device, double gain) { gains_[{one_device.work.flops, one_device.matrix}] = gain; }
  bool empty() const { return gains_.empty(); }

  /// From the first size at and past which every gain is 5% or more.
  std::string pays() const {
    std::string from;
    for (auto size = gains_.rbegin(); size != gains_.rend() && size->second >= 1.05; ++size) from = size->first.second;
    if (from.empty()) return "does not pay at the largest size measured";
    return from == gains_.begin()->first.second ? "pays at every size measured, from " + from : "pays from " + from;
  }

 private:
  std::map<std::pair<double, std::string>, double> gains_;
};

struct Crossovers {
  Gains measured;
  Gains modelled;
  Gains modelled_in_place;
};

std::string splitting(const Rows& product, Crossovers& crossovers) {
  const Row& one = *fastest_of(product, "one-device");
  std::string text =
      fmt::format("From host to host, one device takes {} ({}).", duration_text(one.seconds()), parts_text(one));
  if (Row* half = fastest_of(product, "half-share")) {
    const double in_place = one.seconds() / half->seconds();
    const double gathered = one.seconds() / (half->seconds() + half->counters.at("copy_seconds"));
    half->counters["modelled_gain"] = gathered;
    half->counters["modelled_gain_in_place"] = in_place;
    crossovers.modelled.add(one, gathered);
    crossovers.modelled_in_place.add(one, in_place);
    text += fmt::format(" A model, not a measurement: two would gain {:.2f}x, or {:.2f}x without the gather.", gathered,
                        in_place);
  }
  double best = 0;
  for (const char* variant : {"even", "weighted", "given"}) {
    Row* row = fastest_of(product, variant);
    if (row == nullptr || row->counters.at("ranks") == 1) continue;
    const double gain = one.seconds() / row->seconds();
    row->counters["gain"] = gain;
    text += fmt::format(" With {} shares the ranks gain {:.2f}x ({}).", variant, gain, parts_text(*row));
    const bool own_devices = row->counters.at("devices") == row->counters.at("ranks");
    if (own_devices) best = std::max(best, gain);
    if (!own_devices && row->variant == "even") text += " They share a device, so that says nothing of a second one.";
  }
  if (best > 0) crossovers.measured.add(one, best);
  return text;
}

}  // namespace

void conclude_dense(const Review& review) {
  const bool gpu = review.context.platform.gpu.has_value();
  std::map<int, std::map<std::pair<const Row*, std::string>, Rows>> products;
  for (const auto& [size, rows] : review.by_matrix()) {
    for (Row* row : rows) products[row->host_threads][{rows.front(), size}].push_back(row);
  }
  for (const auto& [threads, sizes] : products) {
    const std::string on = products.size() > 1 ? fmt::format(", on {} host threads", threads) : "";
    Crossovers crossovers;
    for (const auto& [place, product] : sizes) {
      const auto say = [&, name = place.second + on](const std::string& text) { review.say(name, text); };
      for (const std::string pinned : {"", "-pinned"}) {
        const Row* serial = fastest_of(product, "serial" + pinned);
        Row* overlapped = fastest_of(product, "overlapped" + pinned);
        if (serial != nullptr && overlapped != nullptr) say(streaming(*serial, *overlapped, gpu));
      }
      if (fastest_of(product, "one-device") != nullptr) say(splitting(product, crossovers));
    }
    if (!crossovers.measured.empty()) {
      review.say("all sizes" + on, "Measured: the split " + crossovers.measured.pays() + ".");
    }
    if (!crossovers.modelled.empty()) {
      review.say(
          "all sizes" + on,
          fmt::format("A model, from one device's time on half the rows: a second device {}. Without the gather it {}.",
                      crossovers.modelled.pays(), crossovers.modelled_in_place.pays()));
    }
  }
}

}  // namespace sparsemark::detail
