// What Clang adds for the host's sake before any pass runs. The other sanitizers are passes, and come after us.
#include "frontend/lower/ir.hpp"
#include "frontend/plugin/prepare_for_device.hpp"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

// A check branches to its handler when its condition is false.
bool is_sanitizer_check(const BranchInst& branch) {
  if (!branch.isConditional()) return false;
  const auto* first = dyn_cast<IntrinsicInst>(&branch.getSuccessor(1)->front());
  return (branch.hasMetadata(LLVMContext::MD_nosanitize) && branch.hasMetadata(LLVMContext::MD_prof)) ||
         (first && first->getIntrinsicID() == Intrinsic::ubsantrap);
}

bool is_bookkeeping(const CallInst& call) {
  const StringRef name = call.getCalledOperand()->getName();
  return call.use_empty() &&
         any_of(ArrayRef<StringRef>{"llvm.instrprof.", "__sanitizer_", "__asan_", "__msan_", "__tsan_"},
                [&](StringRef prefix) { return name.starts_with(prefix); });
}

// A device has one rounding mode and raises no exceptions.
Value* without_constraints(ConstrainedFPIntrinsic& call) {
  IRBuilder<> builder(&call);
  const SmallVector<Value*, 3> operands(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  if (const auto* comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  const StringRef name = Intrinsic::getBaseName(call.getIntrinsicID()).rsplit('.').second;
  for (unsigned opcode = Instruction::BinaryOpsBegin; opcode < Instruction::CastOpsEnd; ++opcode) {
    if (name != Instruction::getOpcodeName(opcode)) continue;
    return Instruction::isCast(opcode)
               ? builder.CreateCast(static_cast<Instruction::CastOps>(opcode), operands[0], call.getType())
               : builder.CreateNAryOp(opcode, operands);
  }
  return builder.CreateIntrinsic(call.getType(), Intrinsic::lookupIntrinsicID(("llvm." + name).str()), operands);
}

} // namespace

void drop_host_instrumentation(Function& function) {
  for (InvokeInst* invoke : lower::all_of_kind<InvokeInst>(function)) changeToCall(invoke);
  for (Instruction* instruction : lower::all_of_kind(function)) {
    if (auto* branch = dyn_cast<BranchInst>(instruction); branch && is_sanitizer_check(*branch))
      branch->setCondition(ConstantInt::getTrue(function.getContext()));
    else if (auto* strict = dyn_cast<ConstrainedFPIntrinsic>(instruction))
      lower::replace_and_erase(*strict, without_constraints(*strict));
    else if (auto* call = dyn_cast<CallInst>(instruction); call && is_bookkeeping(*call))
      call->eraseFromParent();
  }
}

} // namespace spoke::plugin
