// From SYCL's devices to the core's, and back.
#pragma once

#include "runtime/core/device.hpp"

#include <sycl/device.hpp>

#include <algorithm>
#include <vector>

namespace spoke::detail {

inline core::Device& core_of(const sycl::device& device) { return *internals::state(device); }
inline const core::Capabilities& capabilities_of(const sycl::device& device) { return core_of(device).capabilities(); }
inline sycl::device wrap(core::Device& device) { return internals::make<sycl::device>(&device.original()); }

/// Leaves out those that do not open.
std::vector<sycl::device> wrap(const std::vector<core::Device*>& devices,
                               sycl::info::device_type type = sycl::info::device_type::all);

/// A sub-buffer that a kernel uses must start at a multiple of this. It is at most 128 on every device, since Spoke
/// passes plain addresses, so that a program which works on one device works on all.
inline std::size_t sub_buffer_alignment(const core::Device& device) {
  return std::clamp<std::size_t>(device.capabilities().base_alignment_bits / 8, 1, 128);
}

} // namespace spoke::detail
