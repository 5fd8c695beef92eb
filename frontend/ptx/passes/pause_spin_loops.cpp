// Since Volta a thread may spin until another of its block acts. An OpenCL driver may never run the other meanwhile.
#include "frontend/ptx/passes/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

using Op = llvm::Instruction;

bool is_the_same_each_turn(Value* value, const Loop& loop, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Op>(value);
  if (instruction == nullptr || !loop.contains(instruction)) return true;
  if (depth > 12 || isa<PHINode>(instruction) || instruction->mayHaveSideEffects()) return false;
  return all_of(instruction->operands(),
                [&](Value* operand) { return is_the_same_each_turn(operand, loop, depth + 1); });
}

/// A compare-exchange that retries with what it found, or an addition that takes a ticket, waits for nobody.
bool polls(Op& access, const Loop& loop) {
  if (lower::address_operand(access) < 0 || isa<StoreInst>(access) || !(access.isAtomic() || access.isVolatile()))
    return false;
  if (const auto* update = dyn_cast<AtomicRMWInst>(&access))
    if (!is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or, AtomicRMWInst::And}, update->getOperation()))
      return false;
  if (isa<AtomicCmpXchgInst>(access) && !is_the_same_each_turn(access.getOperand(1), loop)) return false;
  return is_the_same_each_turn(access.getOperand(0), loop);
}

/// The value that a compare-exchange starts from decides a branch too, but only through it.
bool decides_branch(Op& access, const Loop& loop) {
  SmallSetVector<User*, 16> reached(from_range, access.users());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    auto* user = cast<Op>(reached[next]);
    if (!loop.contains(user)) continue;
    if (user->isTerminator()) return true;
    if (!isa<PHINode>(user) || none_of(user->users(), IsaPred<AtomicCmpXchgInst>)) reached.insert_range(user->users());
  }
  return false;
}

} // namespace

void pause_spin_loops(Kernel& kernel) {
  const LoopInfo loops{DominatorTree(kernel.function())};
  for (Op* access : lower::all_of_kind(kernel.function())) {
    const Loop* loop = loops.getLoopFor(access->getParent());
    if (loop == nullptr || !polls(*access, *loop) || !decides_branch(*access, *loop)) continue;
    Builder builder(access);
    lower::call_builtin(builder, marker::step, builder.getVoidTy());
  }
}

} // namespace spoke::ptx
