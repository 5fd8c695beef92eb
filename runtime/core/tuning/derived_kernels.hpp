// The kernels that the tuner makes from others. Each is made once, and never destroyed. Thread safe.
#pragma once

#include "runtime/core/kernel.hpp"
#include "spirv/tune/specialise.hpp"

namespace spoke::core {

/// `slots` is as in a Run.
const Tunable& fused_kernel(std::span<const Tunable* const> parts, std::span<const std::uint32_t> slots);

/// Throws spirv::Error if the rewrites do not apply.
KernelCode& specialised_kernel(const Tunable& kernel, const spirv::Rewrites& rewrites);

} // namespace spoke::core
