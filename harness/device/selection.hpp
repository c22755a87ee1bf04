#pragma once
// Which of a node's devices a process takes.

#include <string>
#include <vector>

#include "kernels/portability/gpu_description.hpp"

namespace sparsemark::detail::device {

/// The environment variable that carries `--devices` to the workers.
inline constexpr const char* filter_variable = "SPARSEMARK_DEVICES";

DeviceListing host_listing();

/// The GPUs, or on a CPU backend the host. Starts nothing. Throws Unavailable.
std::vector<DeviceListing> inventory();

/// Those that a filter keeps. It lists indices and parts of names, in any letter case, with commas between them. A word
/// after `^` leaves devices out. Throws InputError if none is left, or if a word that should keep some keeps none.
std::vector<DeviceListing> filtered(const std::vector<DeviceListing>& devices, const std::string& filter);

/// Those that a value of KOKKOS_VISIBLE_DEVICES lists, in its order. Throws InputError.
std::vector<DeviceListing> visible(const std::vector<DeviceListing>& devices, const std::string& list);

/// Those that KOKKOS_VISIBLE_DEVICES lists, if it is set, and that the user's filter keeps.
std::vector<DeviceListing> wanted_devices();

/// Takes a wanted device, in turn by node-local rank, before Kokkos starts. One process that was given neither
/// a filter nor a list leaves the choice to Kokkos.
void select_device();

/// The device in use.
const DeviceListing& selected();

// The backend's side, in device.cpp.
std::vector<DeviceListing> gpus();
int gpu_in_use();
void use_gpu(int index);

}  // namespace sparsemark::detail::device
