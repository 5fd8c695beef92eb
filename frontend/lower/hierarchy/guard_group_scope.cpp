// All work-items compute what goes into a work-item scope, and take the branches that lead there. The rest is left to
// the leader, so serial code at group scope needs no barriers, whatever its branches.
#include "frontend/lower/hierarchy/branches.hpp"
#include "frontend/lower/hierarchy/hierarchy.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spoke::lower {
namespace {

// What may have been done to shared memory since the last barrier, a bit each.
using Accesses = unsigned;
constexpr Accesses leader_reads = 1, leader_writes = 2, all_read = 4, all_write = 8;

Accesses conflicts_with(Accesses next) {
  if (next == all_write) return leader_reads | leader_writes | all_read;
  return next == leader_writes ? all_read : next == all_read ? leader_writes : 0;
}

/// Each work-item has its own copy of it, and all the copies are alike.
bool is_copied(Value* pointer) {
  return all_of(origins_of(pointer), [](const Value* origin) {
    return (isa<AllocaInst, Argument, GlobalVariable>(origin) && !is_argument_block(origin)) ||
           builtin_name(*origin) == "specialization";
  });
}

bool reads_shared(const Instruction& instruction) {
  if (isa<LoadInst>(instruction)) return !is_copied(instruction.getOperand(0));
  return isa<MemTransferInst>(instruction) && !is_copied(instruction.getOperand(1));
}

/// Null unless the instruction is a plain write.
Value* written_by(const Instruction& instruction) {
  if (isa<StoreInst>(instruction)) return instruction.getOperand(1);
  if (isa<MemIntrinsic>(instruction)) return instruction.getOperand(0);
  if (!builtin_name(instruction).starts_with("ocl.") || !instruction.mayWriteToMemory()) return nullptr;
  return *std::prev(cast<CallInst>(instruction).arg_end());
}

bool must_run_once(const Instruction& instruction) {
  if (Value* destination = written_by(instruction)) return !is_copied(destination);
  if (isa<LoadInst>(instruction) && any_of(origins_of(instruction.getOperand(0)), is_argument_block)) return true;
  const StringRef name = builtin_name(instruction);
  return name == "external" || name.starts_with("atomic.") || instruction.isVolatile() ||
         (instruction.isAtomic() && !isa<FenceInst>(instruction));
}

CallInst* add_barrier(Instruction& before) {
  IRBuilder<> builder(&before);
  Value* scope = builder.getInt32(to_underlying(Scope::work_group));
  return call_builtin(builder, "barrier", builder.getVoidTy(), {scope, scope});
}

class GroupScope {
public:
  GroupScope(Function& function, GroupMemory& memory)
      : function_(function), memory_(memory), scoped_(in_work_item_scopes(function)), branches_(function) {}

  void find_what_all_compute() {
    for (Instruction* instruction : all_of_kind(function_)) {
      if (scoped_.contains(instruction)) {
        pending_.push_back(instruction);
        by_all_.insert(instruction);
      } else if (isa<AssumeInst>(instruction)) {
        // It may be about a value that only the leader has.
        instruction->eraseFromParent();
      } else if (instruction->isTerminator() ? branches_.end_of(*instruction) == nullptr
                                             : instruction->mayHaveSideEffects() || isa<AllocaInst>(instruction)) {
        if (!must_run_once(*instruction)) require(*instruction);
      }
    }
    require_what_they_need();
  }

  void add_barriers() {
    for (CallInst* call : all_of_kind<CallInst>(function_))
      if (builtin_name(*call) == "work_items.end" && !scoped_.contains(call) && is_followed_by_access(*call))
        by_all_.insert(add_barrier(*call));
    // All must reach a new barrier, and to know the way they may have to read more.
    do separate_all_accesses();
    while (require_what_they_need());
  }

  void add_guards() {
    std::vector<Bypass> bypasses;
    std::vector<std::vector<Instruction*>> runs(1);
    SetVector<BasicBlock*> reached_by_all;
    reached_by_all.insert(&function_.getEntryBlock());
    for (std::size_t done = 0; done != reached_by_all.size();) {
      BasicBlock* block = reached_by_all[done++];
      for (Instruction& instruction : *block) {
        const bool is_leaders =
            !by_all_.contains(&instruction) && !isa<PHINode>(instruction) && !instruction.isTerminator();
        if (is_leaders &&
            (!runs.back().empty() || !isSafeToSpeculativelyExecute(&instruction) || access_of(instruction)))
          runs.back().push_back(&instruction);
        else if (!runs.back().empty())
          runs.emplace_back();
      }
      if (Instruction* branch = block->getTerminator(); is_leaders_branch(*branch)) {
        bypasses.push_back({branch, branches_.end_of(*branch)});
        reached_by_all.insert(bypasses.back().end);
      } else {
        reached_by_all.insert_range(successors(block));
      }
    }
    runs.pop_back();
    for (const std::vector<Instruction*>& run : runs) guard(run);
    add_bypasses(function_, bypasses, is_leader);
  }

private:
  void require(Instruction& value) {
    if (by_all_.contains(&value)) return;
    if (must_run_once(value)) return broadcast(value);
    by_all_.insert(&value);
    pending_.push_back(&value);
  }

  void require_way_to(const BasicBlock& block) {
    for (Instruction* branch : branches_.deciding(block)) require(*branch);
  }

  /// Returns whether there was anything new to look at.
  bool require_what_they_need() {
    const bool has_news = !pending_.empty();
    while (!pending_.empty()) {
      Instruction* instruction = pending_.pop_back_val();
      for (Value* operand : instruction->operands())
        if (auto* source = dyn_cast<Instruction>(operand)) require(*source);
      require_way_to(*instruction->getParent());
      if (const auto* phi = dyn_cast<PHINode>(instruction))
        for (const BasicBlock* from : phi->blocks()) require_way_to(*from);
    }
    return has_news;
  }

  bool is_leaders_branch(const Instruction& instruction) const {
    return instruction.isTerminator() && instruction.getNumSuccessors() > 1 && !by_all_.contains(&instruction);
  }

  void broadcast(Instruction& value) {
    const DataLayout& layout = function_.getDataLayout();
    Value* slot = memory_.allocate(layout.getTypeAllocSize(value.getType()), layout.getABITypeAlign(value.getType()));
    IRBuilder<> builder(value.getNextNode());
    LoadInst* shared = builder.CreateLoad(value.getType(), slot);
    value.replaceAllUsesWith(shared);
    IRBuilder<>(shared).CreateStore(&value, slot);
    require(*shared);
  }

  Accesses access_of(Instruction& instruction) const {
    if (scoped_.contains(&instruction)) return 0;
    // So that a barrier comes before the branch, and not inside it.
    const auto writes = [](const BasicBlock* block) { return any_of(*block, must_run_once); };
    if (is_leaders_branch(instruction) && any_of(branches_.inside(instruction), writes)) return leader_writes;
    if (builtin_name(instruction) == "work_items.begin") return all_write;
    if (must_run_once(instruction)) return leader_writes;
    return !reads_shared(instruction) ? 0 : by_all_.contains(&instruction) ? all_read : leader_reads;
  }

  bool is_followed_by_access(Instruction& start) const {
    const auto accesses = [&](Instruction& instruction) { return access_of(instruction) != 0; };
    if (std::any_of(start.getIterator(), start.getParent()->end(), accesses)) return true;
    return any_of(successors(start.getParent()), [&](BasicBlock* next) {
      return any_of(depth_first(next), [&](BasicBlock* block) { return any_of(*block, accesses); });
    });
  }

  void separate_all_accesses() {
    DenseMap<const BasicBlock*, Accesses> on_entry;
    const ReversePostOrderTraversal<Function*> order(&function_);
    for (bool changed = true; std::exchange(changed, false);)
      for (BasicBlock* block : order) {
        const Accesses left = separate_accesses(*block, on_entry[block]);
        for (const BasicBlock* next : successors(block)) {
          changed |= (left & ~on_entry[next]) != 0;
          on_entry[next] |= left;
        }
      }
  }

  Accesses separate_accesses(BasicBlock& block, Accesses earlier) {
    for (Instruction& instruction : block) {
      if (builtin_name(instruction) == "barrier" && !scoped_.contains(&instruction)) earlier = 0;
      const Accesses next = access_of(instruction);
      if (earlier & conflicts_with(next)) {
        require(*add_barrier(instruction));
        earlier = 0;
      }
      earlier |= next;
    }
    return earlier;
  }

  static Value* is_leader(IRBuilderBase& builder) {
    Value* any = builder.getInt64(0);
    for (const unsigned dimension : {0U, 1U, 2U})
      any = builder.CreateOr(any, call_builtin(builder, "local_id", builder.getInt64Ty(), builder.getInt32(dimension)));
    return builder.CreateIsNull(any);
  }

  static void guard(const std::vector<Instruction*>& run) {
    BasicBlock* before = run.front()->getParent();
    IRBuilder<> builder(run.front());
    Instruction* end = SplitBlockAndInsertIfThen(is_leader(builder), run.front()->getIterator(), false);
    BasicBlock* after = run.front()->getParent();
    for (Instruction* instruction : run) instruction->moveBefore(end->getIterator());
    builder.SetInsertPoint(after, after->begin());
    for (Instruction* value : run) {
      if (!value->isUsedOutsideOfBlock(end->getParent())) continue;
      PHINode* merged = builder.CreatePHI(value->getType(), 2);
      value->replaceUsesOutsideBlock(merged, end->getParent());
      merged->addIncoming(value, end->getParent());
      merged->addIncoming(PoisonValue::get(value->getType()), before);
    }
  }

  Function& function_;
  GroupMemory& memory_;
  const DenseSet<const Instruction*> scoped_;
  Branches branches_;
  DenseSet<const Instruction*> by_all_;
  SmallVector<Instruction*, 32> pending_;
};

} // namespace

void guard_group_scope(Function& function, GroupMemory& memory) {
  GroupScope scope(function, memory);
  scope.find_what_all_compute();
  scope.add_barriers();
  scope.add_guards();
}

} // namespace spoke::lower
