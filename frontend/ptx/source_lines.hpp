// Carries the lines of the C++ that PTX came from into the IR, for `spoke check`.
#pragma once

#include "frontend/lower/root.hpp"
#include "frontend/ptx/syntax/program.hpp"

namespace spoke::ptx {

/// Null if the PTX does not say where the instruction is from.
llvm::DILocation* location_of(const Instruction& instruction, const Program& program, llvm::Function& kernel);

lower::UserLine user_line(const llvm::DILocation* location);

} // namespace spoke::ptx
