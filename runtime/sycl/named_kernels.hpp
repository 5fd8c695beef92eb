// The program's kernels, by name. Thread safe.
#pragma once

#include "runtime/core/device.hpp"

#include <sycl/kernel_id.hpp>

#include <optional>

namespace spoke::detail {

/// Never destroyed.
struct NamedKernel {
  const void* tag;
  std::string name;
};

inline const NamedKernel& named(const sycl::kernel_id& id) { return *internals::state(id); }

/// One name can stand for several forms of launch, and for a copy in each file. Empty once its library is unloaded.
std::vector<device_code*> forms_of(const NamedKernel& kernel);

/// The first aspect that the code's attributes ask for and the device lacks.
std::optional<sycl::aspect> missing_aspect(device_code& code, core::Device& device);
const char* name_of(sycl::aspect feature);

} // namespace spoke::detail
