// The parts of the C library and of the compiler's runtime that kernels may call, as bitcode inside the plugin.
#pragma once

#include <llvm/IR/Module.h>

namespace spoke::plugin {

std::unique_ptr<llvm::Module> load_library(llvm::LLVMContext& context);

} // namespace spoke::plugin
