// Device LLVM IR to an image.
#pragma once

#include "frontend/lower/passes.hpp"
#include "spirv/image.hpp"

namespace spoke::lower {

/// Consumes the root's body. Functions that it calls are kept, tidied, for the next root of the module.
/// Throws Refusal or InternalError. With SPOKE_DUMP_IR set, prints the function after each step.
spirv::Image lower(Root root, Optimiser& optimiser, const FindUserLine& find_line);

} // namespace spoke::lower
