// Puts one type in the place of another throughout a module.
#pragma once

#include "spirv/values.hpp"

namespace spoke::spirv {

/// Each key of `types` gives way to its value, and all types, constants and variables that are made from it follow.
/// The old ones are left as dead code. The caller mends the instructions that do not take the new type.
void replace_types(Module& module, IdMap types);

} // namespace spoke::spirv
