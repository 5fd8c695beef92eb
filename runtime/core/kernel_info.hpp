// What can be asked about a kernel.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/opencl/handles.hpp"
#include "spirv/manifest.hpp"

#include <spoke/detail/device_code.hpp>

namespace spoke::core {

struct KernelLimits {
  std::size_t max_group_size = 0;
  std::size_t preferred_group_multiple = 0;
  std::size_t private_bytes = 0;
  /// What is left for a launch's `local_bytes` and the kernel's group scratch.
  std::size_t free_local_bytes = 0;
};

struct SpecializationUse {
  /// The address of its specialization_id.
  const void* id;
  spirv::Specialization constant;
  bool is_external;
};

struct DriverKernel {
  _cl_program* program;
  _cl_kernel* kernel;
};

/// The manifest, after linking. It needs no device.
const spirv::Manifest& manifest_of(detail::device_code& code);

/// The kernel's own, and those of the external functions that it reaches.
const std::vector<SpecializationUse>& specializations_of(detail::device_code& code);

/// Whether the device has all the features that the kernel needs.
bool is_compatible(detail::device_code& code, const Device& device);

/// These two build the kernel if need be, and throw what a launch would.
KernelLimits limits_of(detail::device_code& code, Device& device);
DriverKernel driver_kernel(detail::device_code& code, Device& device);

} // namespace spoke::core
