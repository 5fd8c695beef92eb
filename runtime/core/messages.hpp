// Prints what a kernel passed to printf.
#pragma once

#include "runtime/core/device.hpp"
#include "spirv/ptx_messages.hpp"

namespace spoke::core {

/// To standard output. Formats and strings are read from the device's allocations now, as CUDA does.
void print_messages(const ptx::MessageBuffer& messages, const Device& device);

} // namespace spoke::core
