// Hierarchical kernels. Code outside parallel_for_work_item is at group scope, and must seem to run once.
//
// All work-items follow the control flow that leads to their scopes, each computing the same values. Only the leader
// has side effects.
#pragma once

#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"

namespace spoke::lower {

class Optimiser;

/// The instructions that lie between the markers of a work-item scope, with the markers of the outermost left out.
llvm::DenseSet<const llvm::Instruction*> in_work_item_scopes(llvm::Function& function);

/// The arguments of an external function must stay in private memory, though only the leader calls it.
inline bool is_argument_block(const llvm::Value* origin) {
  return llvm::isa<llvm::AllocaInst>(origin) &&
         any_of(origin->users(), [](const llvm::User* user) { return builtin_name(*user) == "external"; });
}

/// Hands out the local memory that holds a work-group's variables.
class GroupMemory {
public:
  GroupMemory(llvm::Function& function, spirv::Manifest& manifest) : function_(function), manifest_(manifest) {}

  llvm::Value* allocate(std::uint64_t bytes, llvm::Align alignment);

private:
  llvm::Function& function_;
  spirv::Manifest& manifest_;
};

/// Inlines the work-item scopes. A group-scope variable that they may change moves to local memory; of the others,
/// each work-item keeps its own copy.
void share_group_variables(llvm::Function& function, GroupMemory& memory, Optimiser& optimiser);

/// Leaves the side effects at group scope to the leader, and adds the barriers that order them and the scopes.
void guard_group_scope(llvm::Function& function, GroupMemory& memory);

} // namespace spoke::lower
