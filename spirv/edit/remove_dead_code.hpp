// Dead-code removal.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Removes the values, functions and globals that no effect of an entry point or an export depends on.
void remove_dead_code(Module& module);

} // namespace spoke::spirv
