#pragma once
// NVIDIA's management library, which comes with the driver and so is loaded at run time.

#include <dlfcn.h>

#include <string>

namespace sparsemark::detail {

/// Calls one of its functions. True if that succeeded.
template <class... Arguments>
bool nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  const auto function = library != nullptr ? reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name)) : nullptr;
  return function != nullptr && function(arguments...) == 0;
}

/// The handle of the GPU at a PCI address, or null if the library knows none there.
inline void* nvml_device(const std::string& address) {
  static const bool started = nvml("nvmlInit_v2");
  void* gpu = nullptr;
  return started && nvml("nvmlDeviceGetHandleByPciBusId_v2", address.c_str(), &gpu) ? gpu : nullptr;
}

}  // namespace sparsemark::detail
