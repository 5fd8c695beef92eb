// `c ? tile[i] : input[j]` and std::max choose an address and then load. Left so, that would need a marked pointer.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spoke::lower {
namespace {

enum Origin : unsigned { closure = 1, variable = 2, constant = 4, local = 8, global = 16 };

Origin classify(const Value* origin) {
  if (isa<Argument>(origin)) return closure;
  if (isa<AllocaInst>(origin)) return variable;
  if (isa<GlobalVariable>(origin)) return constant;
  const auto argument = argument_of(*origin);
  return argument && is_local(argument->kind) ? local : global;
}

bool is_worth_splitting(Value* choice) {
  unsigned kinds = 0;
  for (const Value* origin : origins_of(choice)) kinds |= classify(origin);
  return kinds == closure || !has_single_bit(kinds);
}

LoadInst* copy_before(const LoadInst& load, Value* address, Instruction* position) {
  auto* copy = cast<LoadInst>(load.clone());
  copy->setOperand(0, address);
  copy->insertBefore(position->getIterator());
  return copy;
}

void split_select(LoadInst& load, SelectInst& choice, std::vector<LoadInst*>& pending) {
  Instruction* if_true = nullptr;
  Instruction* if_false = nullptr;
  SplitBlockAndInsertIfThenElse(choice.getCondition(), load.getIterator(), &if_true, &if_false);
  PHINode* loaded = IRBuilder<>(&load).CreatePHI(load.getType(), 2);
  for (auto [address, end] : {std::pair(choice.getTrueValue(), if_true), std::pair(choice.getFalseValue(), if_false)}) {
    pending.push_back(copy_before(load, address, end));
    loaded->addIncoming(pending.back(), end->getParent());
  }
  replace_and_erase(load, loaded);
}

void split_phi(LoadInst& load, PHINode& choice) {
  BasicBlock* block = load.getParent();
  if (choice.getParent() != block) return;
  if (any_of(make_range(block->begin(), load.getIterator()), std::mem_fn(&Instruction::mayHaveSideEffects))) return;
  const SmallVector<BasicBlock*, 4> sources(choice.blocks());
  if (SmallPtrSet<BasicBlock*, 4>(sources.begin(), sources.end()).size() != sources.size()) return;

  SmallVector<BasicBlock*, 4> edges;
  for (BasicBlock* source : sources)
    edges.push_back(source->getSingleSuccessor() ? source : SplitBlockPredecessors(block, {source}, ""));
  PHINode* loaded = IRBuilder<>(&choice).CreatePHI(load.getType(), sources.size());
  for (BasicBlock* edge : edges)
    loaded->addIncoming(copy_before(load, choice.getIncomingValueForBlock(edge), edge->getTerminator()), edge);
  replace_and_erase(load, loaded);
}

} // namespace

void split_chosen_loads(Function& function) {
  std::vector<LoadInst*> pending = all_of_kind<LoadInst>(function);
  // Chains of selects that share operands would otherwise double at each step.
  for (std::size_t budget = 8 * pending.size(); !pending.empty() && budget > 0; --budget) {
    LoadInst& load = *pending.back();
    pending.pop_back();
    Value* address = load.getPointerOperand();
    if (!load.isSimple() || !isa<SelectInst, PHINode>(address) || !is_worth_splitting(address)) continue;
    if (auto* select = dyn_cast<SelectInst>(address))
      split_select(load, *select, pending);
    else
      split_phi(load, *cast<PHINode>(address));
  }
}

} // namespace spoke::lower
