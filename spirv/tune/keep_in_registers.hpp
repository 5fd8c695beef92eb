// Keeps an element that a loop updates in a variable until the loop ends.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// The kernel's pointer arguments must not alias. A driver does this itself, but not once merged work-items reach
/// several elements through one pointer.
void keep_in_registers(Module& module);

} // namespace spoke::spirv
