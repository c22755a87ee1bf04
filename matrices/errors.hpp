#pragma once

#include <stdexcept>

namespace sparsemark::detail {

/// The user's file or argument is wrong. The message is one line: `FILE:LINE: cause`, or `SPEC: cause`.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The input is sound but past what we handle (complex values, more than the memory holds). A sweep skips it.
struct UnsupportedInput : InputError {
  using InputError::InputError;
};

}  // namespace sparsemark::detail
