#pragma once

namespace sparsemark::detail {

struct BuildInfo {
  const char* version;
  const char* commit;  ///< ends in "-dirty" if tracked files had changed
  const char* build_type;
  const char* compiler;
  const char* flags;
};

/// Defined in a file that every build brings up to date.
extern const BuildInfo build_info;

}  // namespace sparsemark::detail
