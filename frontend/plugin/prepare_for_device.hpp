// Makes a fresh copy of a host function into device code.
#pragma once

#include "frontend/plugin/source.hpp"

#include <llvm/IR/Function.h>

namespace spoke::plugin {

/// Gives a string constant its initialiser, if it has none yet.
using DefineText = llvm::function_ref<void(llvm::GlobalVariable&)>;

/// Resolves builtins, and turns failure paths into traps and what a device cannot do into refusals.
void prepare_for_device(llvm::Function& function, Source& source, DefineText define_text);

/// Drops exception handling, sanitizer checks, coverage counters and strict floating-point modes.
void drop_host_instrumentation(llvm::Function& function);

} // namespace spoke::plugin
