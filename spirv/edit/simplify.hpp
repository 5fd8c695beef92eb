// Tidies the control flow and copies that other edits leave behind.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Resolves branches that can go only one way, drops unreachable blocks, joins chains of blocks, and replaces copies
/// and phis of one value by that value. It never duplicates an instruction.
void simplify(Module& module);

} // namespace spoke::spirv
