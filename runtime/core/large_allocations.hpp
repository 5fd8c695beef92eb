// Allocations over the limit that Intel's GPU driver reports. It grants them on request, but only a kernel that was
// built for them can reach past 4 GiB. Such a kernel is slower, so other launches do without. Thread safe.
#pragma once

#include "runtime/core/command.hpp"
#include "runtime/core/device.hpp"

namespace spoke::spirv {
struct Manifest;
}

namespace spoke::core {

bool is_large_allocation(const Device& device, std::size_t bytes);

/// Call it on a new one, whose contents it changes. False if kernels cannot use all of it, as a probe has shown.
bool admit_large_allocation(const Device& device, void* start, std::size_t bytes);
void forget_large_allocation(const void* start);

bool reaches_large_allocation(const Launch& launch, const spirv::Manifest& manifest,
                              std::span<const Requirement> requirements, const Device& device);

} // namespace spoke::core
