// Reading the closure through kernel arguments.
#pragma once

#include "frontend/lower/root.hpp"

#include <llvm/IR/IRBuilder.h>

namespace spoke::lower {

/// The scalar at an offset that is a multiple of its size.
llvm::Value* read_closure(llvm::IRBuilderBase& builder, const ClosureLayout& closure, llvm::Type* type,
                          std::uint32_t offset);

/// Whether the closure is never written and its address never stored.
bool closure_is_only_read(llvm::Value* closure);

} // namespace spoke::lower
