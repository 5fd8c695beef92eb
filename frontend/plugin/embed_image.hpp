// Writes an image, and the spoke::detail::device_code record that points to it, into the host's module.
#pragma once

#include "spirv/image.hpp"

#include <llvm/IR/Module.h>

namespace spoke::plugin {

/// Returns the record, which is private to the module. `name` is the address that stands for the kernel's name.
llvm::Constant* embed_kernel(llvm::Module& host, const spirv::Image& image, llvm::Constant* name);

/// The record gets a symbol beside the function's own, so the host's linker finds it for callers in other files.
void embed_external(llvm::Function& function, const spirv::Image& image);

/// Adds the ELF note through which the runtime can list these kernels. See spoke/detail/device_code.hpp.
void embed_kernel_list(llvm::Module& host, llvm::ArrayRef<llvm::Constant*> records);

} // namespace spoke::plugin
