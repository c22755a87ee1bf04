#pragma once

#include <sys/ioctl.h>
#include <unistd.h>
#include <cstdio>

#include "harness/results/text.hpp"
#include "harness/timing.hpp"

namespace sparsemark::detail {

/// Says on standard error what is being measured: on a terminal in one line with the time left, elsewhere a line each.
class RunProgress {
 public:
  /// Steps have weights, their expected cost in any unit.
  RunProgress(std::size_t steps, double total_weight) : steps_(steps), total_weight_(total_weight) {}
  ~RunProgress() {
    if (terminal_) std::fputs(clear_line, stderr);
  }
  RunProgress(const RunProgress&) = delete;
  RunProgress& operator=(const RunProgress&) = delete;

  void begin_step(const std::string& what, double weight) {
    std::string line = fmt::format("[{}/{}] ", ++begun_, steps_);
    if (terminal_ && finished_weight_ > 0) {
      const auto left =
          static_cast<long>(seconds_since(start_) * (total_weight_ - finished_weight_) / finished_weight_);
      line += fmt::format("about {}:{:02} left: ", left / 60, left % 60);
    }
    line += printable(what);
    finished_weight_ += weight;
    std::fputs((terminal_ ? clear_line + line.substr(0, terminal_width() - 1) : line + "\n").c_str(), stderr);
  }

 private:
  static constexpr const char* clear_line = "\r\033[K";

  static std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  }

  std::size_t steps_;
  double total_weight_;
  std::size_t begun_ = 0;
  double finished_weight_ = 0;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point start_ = Clock::now();
};

}  // namespace sparsemark::detail
