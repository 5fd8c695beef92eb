// The legal subset of LLVM IR to SPIR-V.
#pragma once

#include "frontend/lower/root.hpp"
#include "spirv/manifest.hpp"
#include "spirv/module.hpp"

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace spoke::lower {

/// The constant arena, if any, is emitted even if only other modules will read it.
spirv::Module emit_spirv(llvm::Function& function, const spirv::Manifest& manifest,
                         llvm::GlobalVariable* constant_arena, const FindUserLine& find_line);

} // namespace spoke::lower
