// Constant folding, as far as it decides branches.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Turns each comparison of two integer constants into a copy of its result. Returns whether there was any.
bool fold_comparisons(Module& module, Function& function);

} // namespace spoke::spirv
