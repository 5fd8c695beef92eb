// Makes a fresh copy of a host function into device code.
#pragma once

#include "frontend/plugin/source.hpp"

#include <llvm/IR/Instructions.h>

namespace spoke::plugin {

/// Gives a string constant its initialiser, if it has none yet.
using DefineText = llvm::function_ref<void(llvm::GlobalVariable&)>;
/// The device's copy of a function in library/.
using FindInLibrary = llvm::function_ref<llvm::Function*(llvm::StringRef)>;

/// Resolves builtins, and turns failure paths into traps and what a device cannot do into refusals.
void prepare_for_device(llvm::Function& function, Source& source, DefineText define_text, FindInLibrary library);

/// Returns false, and leaves the call, if an argument is of a type that cannot be printed.
bool expand_printf(llvm::CallInst& call, FindInLibrary library);

/// Drops exception handling, sanitizer checks, coverage counters and strict floating-point modes.
void drop_host_instrumentation(llvm::Function& function);

} // namespace spoke::plugin
