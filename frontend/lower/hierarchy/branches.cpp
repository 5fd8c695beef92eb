// Control dependence comes from the post-dominator tree.
#include "frontend/lower/hierarchy/branches.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace spoke::lower {
namespace {

void poison_where_passed_over(Function& function) {
  const DominatorTree tree(function);
  for (Instruction* value : all_of_kind(function)) {
    SmallVector<Use*> stranded;
    for (Use& use : value->uses())
      if (!tree.dominates(value, use)) stranded.push_back(&use);
    if (stranded.empty()) continue;
    SSAUpdater updater;
    updater.Initialize(value->getType(), "");
    updater.AddAvailableValue(&function.getEntryBlock(), PoisonValue::get(value->getType()));
    updater.AddAvailableValue(value->getParent(), value);
    for (Use* use : stranded) updater.RewriteUse(*use);
  }
}

} // namespace

Branches::Branches(Function& function) : tree_(function) {
  for (BasicBlock& block : function)
    for (const BasicBlock* next : successors(&block))
      for (const DomTreeNode* node = tree_[next]; node != tree_[&block]->getIDom(); node = node->getIDom())
        deciding_[node->getBlock()].push_back(block.getTerminator());
}

BasicBlock* Branches::end_of(const Instruction& branch) const {
  return tree_[branch.getParent()]->getIDom()->getBlock();
}

std::vector<BasicBlock*> Branches::inside(Instruction& branch) const {
  const BasicBlock* end = end_of(branch);
  SetVector<BasicBlock*, std::vector<BasicBlock*>> blocks;
  const auto add_successors = [&](BasicBlock* block) {
    for (BasicBlock* next : successors(block))
      if (next != end) blocks.insert(next);
  };
  add_successors(branch.getParent());
  for (std::size_t done = 0; done != blocks.size();) add_successors(blocks[done++]);
  return blocks.takeVector();
}

void add_bypasses(Function& function, ArrayRef<Bypass> bypasses, function_ref<Value*(IRBuilderBase&)> takes_part) {
  for (const auto& [branch, end] : bypasses) {
    BasicBlock* before = branch->getParent();
    BasicBlock* taken = before->splitBasicBlock(branch);
    before->getTerminator()->eraseFromParent();
    IRBuilder<> builder(before);
    builder.CreateCondBr(takes_part(builder), taken, end);
    for (PHINode& phi : end->phis()) phi.addIncoming(PoisonValue::get(phi.getType()), before);
  }
  poison_where_passed_over(function);
}

} // namespace spoke::lower
