// Copies functions, within a module or from another.
#pragma once

#include "spirv/values.hpp"

namespace spoke::spirv {

/// A copy of a function of `source` with new ids from `target`, which also gets their names and decorations. The two
/// may be one module. Ids that `map` already has are replaced as it says; the new ones are added to it.
Function clone_function(Module& target, const Module& source, const Function& function, IdMap& map);

/// Adds the globals and functions of `source` to `target`, sharing types, constants and builtin variables.
/// Entry points are not copied. Returns the new ids of the old.
IdMap import_module(Module& target, const Module& source);

} // namespace spoke::spirv
