#include "harness/device/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "harness/device/device.hpp"
#include "harness/machine.hpp"
#include "harness/ranks/job.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail::device {
namespace {

/// One or two digits are an index. More are part of a name, such as 4090.
bool matches(const DeviceListing& device, const std::string& word) {
  const bool index = word.size() <= 2 && word.find_first_not_of("0123456789") == std::string::npos;
  return index ? std::stoi(word) == device.index : lower_case(device.name).find(lower_case(word)) != std::string::npos;
}

std::string user_filter() {
  const char* text = std::getenv(filter_variable);
  return text == nullptr ? "" : text;
}

constexpr const char* visible_variable = "KOKKOS_VISIBLE_DEVICES";

/// As it was before `select_device` took it out of Kokkos's sight.
const std::optional<std::string>& visible_list() {
  static const auto list = []() -> std::optional<std::string> {
    const char* text = std::getenv(visible_variable);
    return is_gpu() && text != nullptr ? std::optional<std::string>(text) : std::nullopt;
  }();
  return list;
}

/// Which of the wanted devices this process takes. KOKKOS_DEVICE_ID counts among the visible ones, as in Kokkos 4.
std::size_t place_among(std::size_t count) {
  if (ranks::started()) return ranks::place().local_rank % count;
  const char* text = std::getenv("KOKKOS_DEVICE_ID");
  if (text == nullptr || !user_filter().empty()) return 0;
  const auto place = parse_whole(text);
  const auto last = static_cast<std::int64_t>(count) - 1;
  if (!place || *place < 0 || *place > last) throw InputError(why_not_whole("KOKKOS_DEVICE_ID", text, 0, last));
  return *place;
}

}  // namespace

DeviceListing host_listing() {
  return {0, describe_host().cpu, "", static_cast<std::int64_t>(memory_bytes()), host_cache_bytes(), usable_cores()};
}

std::vector<DeviceListing> inventory() { return is_gpu() ? gpus() : std::vector{host_listing()}; }

std::vector<DeviceListing> filtered(const std::vector<DeviceListing>& devices, const std::string& filter) {
  const auto refusal = [&](const std::string& cause) {
    std::vector<std::string> names(devices.size());
    std::transform(devices.begin(), devices.end(), names.begin(),
                   [](const DeviceListing& device) { return fmt::format("{} ({})", device.index, device.name); });
    return InputError(fmt::format("--devices {}: {}; the devices are {}", filter, cause, fmt::join(names, ", ")));
  };
  std::vector<std::string> keeping;
  std::vector<std::string> dropping;
  for (const std::string& word : filter.empty() ? std::vector<std::string>() : split_at(filter, ',')) {
    if (word.empty() || word == "^") throw refusal("an index or a name is missing");
    if (word[0] == '^') {
      dropping.emplace_back(trimmed(word.substr(1)));
    } else if (std::any_of(devices.begin(), devices.end(), [&](auto& device) { return matches(device, word); })) {
      keeping.push_back(word);
    } else {
      throw refusal(excerpt(word) + " matches no device");
    }
  }
  std::vector<DeviceListing> kept;
  for (const DeviceListing& device : devices) {
    const auto named_in = [&](const std::vector<std::string>& list) {
      return std::any_of(list.begin(), list.end(), [&](const std::string& word) { return matches(device, word); });
    };
    if ((keeping.empty() || named_in(keeping)) && !named_in(dropping)) kept.push_back(device);
  }
  if (kept.empty()) throw refusal("no device is left");
  return kept;
}

std::vector<DeviceListing> visible(const std::vector<DeviceListing>& devices, const std::string& list) {
  std::vector<DeviceListing> listed;
  const auto last = static_cast<std::int64_t>(devices.size()) - 1;
  for (const std::string& word : split_at(list, ',')) {
    const auto index = parse_whole(word);
    if (!index || *index < 0 || *index > last) {
      throw InputError(fmt::format("{}: {}", visible_variable, why_not_whole("the index", word, 0, last)));
    }
    listed.push_back(devices[*index]);
  }
  return listed;
}

std::vector<DeviceListing> wanted_devices() {
  return filtered(visible_list() ? visible(inventory(), *visible_list()) : inventory(), user_filter());
}

void select_device() {
  if (user_filter().empty() && !visible_list() && !ranks::started()) return;
  const std::vector<DeviceListing> devices = wanted_devices();
  if (!is_gpu()) return;
  const int index = devices[place_among(devices.size())].index;
  use_gpu(index);
  // Kokkos 4 would count the index among the visible devices and Kokkos 3.4 among all, so neither is shown the list.
  unsetenv(visible_variable);
  setenv("KOKKOS_DEVICE_ID", std::to_string(index).c_str(), 1);
}

const DeviceListing& selected() {
  static const DeviceListing device = inventory().at(gpu_in_use());
  return device;
}

}  // namespace sparsemark::detail::device
