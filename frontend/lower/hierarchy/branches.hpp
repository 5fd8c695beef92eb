// Which branches decide whether a block runs, and how work-items can pass over one that they have no part in.
#pragma once

#include "frontend/lower/ir.hpp"

#include <llvm/Analysis/PostDominators.h>

namespace spoke::lower {

/// A snapshot, which holds until blocks or edges change.
class Branches {
public:
  explicit Branches(llvm::Function& function);

  /// Those on which the block is directly control dependent.
  llvm::ArrayRef<llvm::Instruction*> deciding(const llvm::BasicBlock& block) { return deciding_[&block]; }
  /// Where all paths from the branch meet again. Null if they do not.
  llvm::BasicBlock* end_of(const llvm::Instruction& branch) const;
  /// The blocks between a branch and its end.
  std::vector<llvm::BasicBlock*> inside(llvm::Instruction& branch) const;

private:
  llvm::PostDominatorTree tree_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<llvm::Instruction*, 2>> deciding_;
};

struct Bypass {
  llvm::Instruction* branch;
  llvm::BasicBlock* end;
};

/// Work-items for which `takes_part` is false go straight to each branch's end. What they pass over is poison to them.
void add_bypasses(llvm::Function& function, llvm::ArrayRef<Bypass> bypasses,
                  llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&)> takes_part);

} // namespace spoke::lower
