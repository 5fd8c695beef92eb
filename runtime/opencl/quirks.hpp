// Each way in which a driver departs from what it reports, named once. Nothing else may test for a vendor.
#pragma once

#include "runtime/opencl/capabilities.hpp"

namespace spoke::opencl::quirks {

inline bool is_pocl_cpu(const Capabilities& device) {
  return device.type == DeviceType::cpu && device.platform_name == "Portable Computing Language" &&
         (device.name.starts_with("pthread") || device.name.starts_with("cpu") || device.name.starts_with("basic"));
}

inline bool is_intel_cpu(const Capabilities& device) {
  return device.type == DeviceType::cpu && device.platform_name.starts_with("Intel");
}

/// PoCL runs kernels on threads of this process, but only its later versions report system-wide SVM.
inline bool hides_system_pointers(const Capabilities& device) { return is_pocl_cpu(device); }

/// PoCL numbers the work-groups of a launch in 32 bits, and silently skips the rest.
inline bool counts_groups_in_32_bits(const Capabilities& device) { return is_pocl_cpu(device); }

/// On Intel's CPU driver a launch that asks for an event is quicker than one that does not.
inline bool is_faster_with_events(const Capabilities& device) { return is_intel_cpu(device); }

/// PoCL's waits go to sleep at once, and waking takes many times as long as a small kernel.
inline bool wakes_slowly(const Capabilities& device) { return is_pocl_cpu(device); }

} // namespace spoke::opencl::quirks
