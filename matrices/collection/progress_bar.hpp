#pragma once

#include <cstdint>
#include <string>

namespace sparsemark::detail {

/// One line on standard error, redrawn in place and wiped at the end. Silent unless that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// In bytes. `total` is 0 while it is unknown.
  void show(std::int64_t done, std::int64_t total);

 private:
  std::string label_;
  bool on_terminal_;
  std::string shown_;
};

}  // namespace sparsemark::detail
