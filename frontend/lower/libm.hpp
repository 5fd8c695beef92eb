// The C maths functions that are OpenCL.std instructions of the same meaning.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace spoke::lower {

/// Their names in both precisions: "sin", "sinf" and so on.
const std::vector<std::string>& libm_functions();

/// The instruction for a C function, or empty.
llvm::StringRef instruction_for_libm(llvm::StringRef function);

} // namespace spoke::lower
