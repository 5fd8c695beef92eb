// Works out what a module must declare.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Sets the capabilities and extensions that follow from the module's types, instructions and decorations, drops
/// those of them that nothing needs, and raises the version if an instruction needs that. Others are left alone.
void declare_capabilities(Module& module);

} // namespace spoke::spirv
