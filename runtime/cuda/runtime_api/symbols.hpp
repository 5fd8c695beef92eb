// What a compiled program has registered, by its addresses on the host.
#pragma once

#include "runtime/cuda/model/module.hpp"

namespace spoke::cuda {

/// On the current device.
std::span<std::byte> variable_for(const void* symbol);

/// By a kernel's stub, or by a handle of either API.
std::shared_ptr<Function> function_for(const void* function);

} // namespace spoke::cuda
