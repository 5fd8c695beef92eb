// The errors of the lowering.
#include "frontend/lower/root.hpp"

#include <llvm/IR/Instruction.h>
#include <llvm/Support/raw_ostream.h>

namespace spoke::lower {
namespace {

std::string text_of(const llvm::Instruction& instruction) {
  std::string text;
  llvm::raw_string_ostream(text) << instruction;
  return text;
}

} // namespace

Refusal::Refusal(const llvm::Instruction& where, const std::string& what, bool is_virtual_call)
    : std::runtime_error(what), location(where.getDebugLoc().get()), is_virtual_call(is_virtual_call) {}

InternalError::InternalError(const std::string& what, const llvm::Instruction& where)
    : std::logic_error(what + ":" + text_of(where)) {}

} // namespace spoke::lower
