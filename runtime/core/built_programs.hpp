// Builds each text once for a device, as the instantiations of a template often come to the same code.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/opencl/program.hpp"

namespace spoke::core {

opencl::Program program_for(const Device& device, const DriverInput& input, const std::string& options);

} // namespace spoke::core
