// Inlining.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Replaces each call of a function that has a body by that body. Throws Error, naming the function, on recursion.
void inline_calls(Module& module);

} // namespace spoke::spirv
