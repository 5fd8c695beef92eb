// Rewrites a linked module to use only what one device offers.
#pragma once

#include "spirv/module.hpp"
#include "spirv/target.hpp"

namespace spoke::spirv {

/// Afterwards the module is valid and ready for write_binary() or write_opencl_c(), whichever the target takes.
/// Throws Error: `unsupported` names what the device lacks, and `internal` the step that broke the module.
void adapt(Module& module, const Target& target);

} // namespace spoke::spirv
