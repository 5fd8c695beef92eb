// Turns a hierarchical kernel into an ordinary one.
#include "frontend/lower/hierarchy/hierarchy.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr std::uint64_t most_group_variable_bytes = 1 << 30;

// A work-group copy is a work-item scope too, but may be called from anywhere.
bool begins_parallel_for(const Instruction& instruction) {
  return builtin_name(instruction) == "work_items.begin" && cast<Constant>(instruction.getOperand(0))->isOneValue();
}

// Before the work-item scopes are inlined, all code is at group scope.
void take_leaders_view(Function& function) {
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    const StringRef name = builtin_name(*call);
    IRBuilder<> builder(call);
    const auto query = [&](StringRef what) {
      return call_builtin(builder, what, call->getType(), call->getArgOperand(0));
    };
    if (name == "local_id")
      replace_and_erase(*call, builder.getInt64(0));
    else if (name == "global_id")
      replace_and_erase(*call, builder.CreateMul(query("group_id"), query("local_size")));
    else if (name == "group_scratch" || name.starts_with("sub_group."))
      throw Refusal(*call, "calls a group algorithm at work-group scope; launch it over an nd_range instead");
  }
}

void erase_markers(Function& function) {
  for (CallInst* call : all_of_kind<CallInst>(function))
    if (builtin_name(*call).starts_with("work_items.")) call->eraseFromParent();
}

} // namespace

DenseSet<const Instruction*> in_work_item_scopes(Function& function) {
  DenseSet<const Instruction*> inside;
  DenseMap<const BasicBlock*, int> depths;
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    int depth = depths.lookup(block);
    for (const Instruction& instruction : *block) {
      const StringRef name = builtin_name(instruction);
      if (name == "work_items.end") --depth;
      if (depth > 0) inside.insert(&instruction);
      if (depth > 0 && begins_parallel_for(instruction))
        throw Refusal(instruction, "calls parallel_for_work_item from inside another");
      if (name == "work_items.begin") ++depth;
    }
    for (const BasicBlock* next : successors(block)) depths.try_emplace(next, depth);
  }
  return inside;
}

Value* GroupMemory::allocate(std::uint64_t bytes, Align alignment) {
  const std::uint64_t offset = alignTo(manifest_.group_variable_bytes, alignment);
  // The launch is refused long before this limit.
  manifest_.group_variable_bytes = std::min(offset + std::max<std::uint64_t>(bytes, 1), most_group_variable_bytes);
  IRBuilder<> builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* start = builder.CreateInBoundsPtrAdd(call_builtin(builder, "local_memory", builder.getPtrTy()),
                                              call_builtin(builder, "group_variables", builder.getInt64Ty()));
  return at_offset(builder, start, offset);
}

void lower_hierarchy(Function& function, spirv::Manifest& manifest, Optimiser& optimiser) {
  const auto is_hierarchical = [](const Instruction& step) { return builtin_name(step) == "work_items.group_scope"; };
  if (any_of(instructions(function), is_hierarchical)) {
    GroupMemory memory(function, manifest);
    take_leaders_view(function);
    share_group_variables(function, memory, optimiser);
    guard_group_scope(function, memory);
  } else {
    inline_work_item_scopes(function, optimiser);
    for (const Instruction& instruction : instructions(function))
      if (begins_parallel_for(instruction))
        throw Refusal(instruction, "calls parallel_for_work_item, which only the kernel of a parallel_for_work_group "
                                   "and the functions in its own file can do");
  }
  erase_markers(function);
}

} // namespace spoke::lower
