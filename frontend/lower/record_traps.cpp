// OpenCL cannot abort a kernel. A trap leaves its code where the runtime looks for it, and the work-item ends. If the
// others would wait for it at a barrier, it goes on instead, as though the check had passed.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spoke::lower {
namespace {

bool is_trap(const Instruction& instruction) { return builtin_name(instruction) == "trap"; }

bool waits_for_others(const Instruction& instruction) { return synchronises(instruction) && !instruction.isAtomic(); }

const Instruction* first_trap_from(BasicBlock* start) {
  for (const BasicBlock* block : depth_first(start))
    if (const auto found = find_if(*block, is_trap); found != block->end()) return &*found;
  return nullptr;
}

// Moves each trap to the last branch that could have avoided it, and lets that branch go the other way.
void go_on_after_traps(Function& function) {
  SmallPtrSet<const BasicBlock*, 8> doomed;
  const auto is_doomed = [&](const BasicBlock* block) { return doomed.contains(block); };
  for (const BasicBlock* block : post_order(&function))
    if (!isa<ReturnInst>(block->getTerminator()) && all_of(successors(block), is_doomed)) doomed.insert(block);

  for (BranchInst* branch : all_of_kind<BranchInst>(function)) {
    if (!branch->isConditional() || count_if(successors(branch), is_doomed) != 1) continue;
    const bool fails_if_true = is_doomed(branch->getSuccessor(0));
    if (const Instruction* trap = first_trap_from(branch->getSuccessor(fails_if_true ? 0 : 1))) {
      Value* fails = fails_if_true ? branch->getCondition() : IRBuilder<>(branch).CreateNot(branch->getCondition());
      trap->clone()->insertBefore(SplitBlockAndInsertIfThen(fails, branch->getIterator(), false)->getIterator());
    }
    branch->setCondition(ConstantInt::getBool(function.getContext(), !fails_if_true));
    ConstantFoldTerminator(branch->getParent());
  }
}

} // namespace

void record_traps(Function& function, spirv::Manifest& manifest, const FindUserLine& find_line) {
  if (any_of(instructions(function), waits_for_others)) go_on_after_traps(function);
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    if (!is_trap(*call)) continue;
    const UserLine place = find_line(call->getDebugLoc().get());
    std::string message = note_of(*call).str();
    if (!place.file.empty())
      message.insert(0, (sys::path::filename(place.file) + ":" + Twine(place.line) + ": ").str());
    // A hash, so that separately compiled functions agree on codes. Zero means no trap.
    const spirv::Trap trap{static_cast<std::uint32_t>(xxh3_64bits(message)) | 1U, message};
    if (!is_contained(manifest.traps, trap)) manifest.traps.push_back(trap);
    IRBuilder<> builder(call);
    builder.CreateStore(builder.getInt32(trap.code),
                        call_argument(builder, builder.getPtrTy(), spirv::ArgumentKind::trap_record));
    call->eraseFromParent();
  }
  for (UnreachableInst* end : all_of_kind<UnreachableInst>(function)) {
    IRBuilder<>(end).CreateRetVoid();
    end->eraseFromParent();
  }
}

} // namespace spoke::lower
