// SYCL_EXTERNAL. All arguments and the result travel in one block, so every such function has the same signature.
#pragma once

#include <llvm/IR/Module.h>

namespace spoke::plugin {

/// A new function that takes a block, and calls `function` with what is in it.
llvm::Function& build_export(llvm::Function& function);

/// Gives a declaration the body that fills a block and calls the function in the other file.
void build_import(llvm::Function& declaration, llvm::StringRef linkage_name);

} // namespace spoke::plugin
