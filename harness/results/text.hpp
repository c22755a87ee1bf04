#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace sparsemark::detail {

/// A user's text with its control characters replaced, so that it cannot steer a terminal.
inline std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return text;
}

/// Three significant digits, and never an exponent.
inline std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

inline std::string duration_text(double seconds) {
  if (seconds >= 0.9995) return three_digits(seconds) + " s";
  return seconds >= 0.9995e-3 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds * 1e6) + " us";
}

inline std::string count_text(double count) {
  return count >= 1e6 ? three_digits(count / 1e6) + " million" : fmt::format("{:.0f}", count);
}

inline std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace sparsemark::detail
