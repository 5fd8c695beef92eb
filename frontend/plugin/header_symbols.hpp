// The names by which the plugin knows the functions of spoke/detail/device_code.hpp and device_builtin.hpp.
#pragma once

#include <llvm/IR/Function.h>

namespace spoke::plugin {

inline constexpr llvm::StringLiteral launch_marker =
    "spoke_error_a_file_that_launches_kernels_must_be_compiled_with_spoke";
inline constexpr llvm::StringLiteral on_device_query = "spoke_on_device";
inline constexpr llvm::StringLiteral external_annotation = "spoke.external";

inline bool is_device_builtin(const llvm::Function& function) {
  return function.isDeclaration() && function.getName().starts_with("_Z20spoke_device_builtinI");
}

} // namespace spoke::plugin
