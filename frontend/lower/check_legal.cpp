// The last word on what may reach the emitter.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

bool is_legal(const Type& type) {
  if (type.isIntegerTy()) return type.isIntegerTy(1) || is_legal_width(type.getIntegerBitWidth());
  return type.isVoidTy() || type.isLabelTy() || type.isPointerTy() || type.isHalfTy() || type.isFloatTy() ||
         type.isDoubleTy();
}

const char* host_type_name(const Type& type) {
  if (type.isX86_FP80Ty()) return "long double";
  if (type.isFP128Ty()) return "__float128";
  return type.isBFloatTy() ? "__bf16" : nullptr;
}

} // namespace

void refuse_host_types(Function& function) {
  for (const Instruction* instruction : all_of_kind(function)) {
    const char* name = host_type_name(*instruction->getType());
    for (const Value* operand : instruction->operands())
      if (!name) name = host_type_name(*operand->getType());
    if (name && !isa<PHINode>(instruction))
      throw Refusal(*instruction, std::string("computes with ") + name + ", which a device does not have");
  }
}

void check_legal(Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* call = dyn_cast<CallInst>(&instruction); call && builtin_name(*call).empty())
      throw Refusal(*call, "uses the builtin '" + call->getCalledOperand()->getName().str() +
                               "', which Spoke does not support");
    if (isa<AtomicCmpXchgInst>(instruction)) continue;
    if (isa<ExtractValueInst>(instruction) && isa<AtomicCmpXchgInst>(instruction.getOperand(0))) continue;
    if (!is_legal(*instruction.getType()) ||
        !all_of(instruction.operands(), [](const Value* operand) { return is_legal(*operand->getType()); }))
      throw InternalError("an illegal type is left", instruction);
  }
}

} // namespace spoke::lower
