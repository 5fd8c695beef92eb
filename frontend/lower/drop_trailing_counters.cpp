// Rotating `for (; i + step < n; i += step)` leaves two counters, one a step behind the other. Intel's CPU compiler
// crashes on a sum in such a loop, so the one behind is worked out from the one ahead.
#include "frontend/lower/passes.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spoke::lower {
namespace {

using namespace PatternMatch;

bool is_sum_of(Value* sum, Value* value, Value* step) {
  const APInt *whole = nullptr, *first = nullptr, *second = nullptr;
  if (match(sum, m_APInt(whole)) && match(value, m_APInt(first)) && match(step, m_APInt(second)))
    return *whole == *first + *second;
  return (sum == step && match(value, m_Zero())) || match(sum, m_AddLike(m_Specific(value), m_Specific(step))) ||
         match(sum, m_AddLike(m_Specific(step), m_Specific(value)));
}

bool cannot_overflow(Value* sum, bool is_signed) {
  const auto* add = dyn_cast<OverflowingBinaryOperator>(sum);
  return add != nullptr && (is_signed ? add->hasNoSignedWrap() : add->hasNoUnsignedWrap());
}

void drop_if_trailing(PHINode& behind, const DominatorTree& dominators) {
  BasicBlock* header = behind.getParent();
  for (unsigned edge = 0; edge < 2; ++edge) {
    auto* ahead = dyn_cast<PHINode>(behind.getIncomingValue(edge));
    if (ahead == nullptr || ahead == &behind || ahead->getParent() != header) continue;
    Value* next = ahead->getIncomingValueForBlock(behind.getIncomingBlock(edge));
    Value* first = ahead->getIncomingValueForBlock(behind.getIncomingBlock(1 - edge));
    Value *start = behind.getIncomingValue(1 - edge), *step = nullptr;
    if (!match(next, m_c_Add(m_Specific(ahead), m_Value(step))) || !is_sum_of(first, start, step)) continue;
    if (const auto* made = dyn_cast<Instruction>(step);
        made != nullptr && !dominators.properlyDominates(made->getParent(), header))
      continue;
    const auto is_exact = [&](bool is_signed) {
      return cannot_overflow(next, is_signed) && (cannot_overflow(first, is_signed) || match(start, m_Zero()));
    };
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    behind.replaceAllUsesWith(builder.CreateSub(ahead, step, "", is_exact(false), is_exact(true)));
    behind.eraseFromParent();
    return;
  }
}

} // namespace

void drop_trailing_counters(Function& function) {
  const DominatorTree dominators(function);
  for (BasicBlock& block : function)
    for (PHINode& phi : make_early_inc_range(block.phis()))
      if (phi.getNumIncomingValues() == 2 && phi.getType()->isIntegerTy()) drop_if_trailing(phi, dominators);
}

} // namespace spoke::lower
