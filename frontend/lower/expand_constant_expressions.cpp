// An address inside a constant table is a constant expression. As an instruction, it needs no case of its own.
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {

void expand_constant_expressions(Function& function) {
  std::vector<Instruction*> pending = all_of_kind(function);
  while (!pending.empty()) {
    Instruction* user = pending.back();
    pending.pop_back();
    for (Use& operand : user->operands()) {
      const auto* expression = dyn_cast<ConstantExpr>(operand.get());
      if (!expression) continue;
      Instruction* expanded = pending.emplace_back(expression->getAsInstruction());
      if (auto* phi = dyn_cast<PHINode>(user)) {
        BasicBlock* source = phi->getIncomingBlock(operand);
        expanded->insertBefore(source->getTerminator()->getIterator());
        phi->setIncomingValueForBlock(source, expanded);
      } else {
        expanded->insertBefore(user->getIterator());
        operand.set(expanded);
      }
    }
  }
}

} // namespace spoke::lower
