// A variable is pinned in memory, by a call that takes its address, until it is seen that no work-item scope changes
// it. Releasing a lambda lets the optimiser take it apart, which brings the uses of what it captured into view.
#include "frontend/lower/hierarchy/hierarchy.hpp"
#include "frontend/lower/optimiser.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr StringLiteral pin = "work_items.pin";
// A copy of a larger table in each work-item would cost more than reading one in local memory.
constexpr std::uint64_t largest_copied_table = 64;

std::uint64_t size_of(const AllocaInst& variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

bool is_array_of_size(Type* type, std::uint64_t element, const DataLayout& layout) {
  while (layout.getTypeAllocSize(type) != element && type->getNumContainedTypes() == 1)
    type = type->getContainedType(0);
  return layout.getTypeAllocSize(type) == element;
}

/// The variables that hold sycl::private_memory objects.
SmallPtrSet<const Value*, 4> take_private_variables(Function& function) {
  MapVector<AllocaInst*, std::vector<CallInst*>> marks;
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    if (builtin_name(*call) != "work_items.own") continue;
    for (Value* origin : origins_of(call->getArgOperand(0))) {
      if (!isa<AllocaInst>(origin)) throw Refusal(*call, "has a private_memory that is not a local variable");
      marks[cast<AllocaInst>(origin)].push_back(call);
    }
  }
  SmallPtrSet<const Value*, 4> variables;
  for (const auto& [variable, calls] : marks) {
    std::uint64_t each = 0, total = 0;
    for (const CallInst* call : calls) total += each = cast<ConstantInt>(call->getArgOperand(1))->getZExtValue();
    if (alignTo(total, variable->getAlign()) != size_of(*variable) &&
        !is_array_of_size(variable->getAllocatedType(), each, variable->getDataLayout()))
      throw Refusal(*calls[0], "has a private_memory in one object with other data; give it a variable of its own");
    variables.insert(variable);
  }
  for (CallInst* call : all_of_kind<CallInst>(function))
    if (builtin_name(*call) == "work_items.own") call->eraseFromParent();
  return variables;
}

void pin_variables(Function& function) {
  const auto own = take_private_variables(function);
  for (AllocaInst* variable : all_of_kind<AllocaInst>(function)) {
    if (own.contains(variable) || is_argument_block(variable) || !variable->isStaticAlloca()) continue;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (!variable->comesBefore(&*builder.GetInsertPoint())) builder.SetInsertPoint(variable->getNextNode());
    call_builtin(builder, pin, builder.getVoidTy(), variable);
  }
}

std::vector<CallInst*> pins_in(Function& function) {
  std::vector<CallInst*> pins = all_of_kind<CallInst>(function);
  erase_if(pins, [](const CallInst* call) { return builtin_name(*call) != pin; });
  return pins;
}

bool only_reads(const Use& use) {
  const User* user = use.getUser();
  return isa<LoadInst, ICmpInst, LifetimeIntrinsic>(user) || (isa<MemTransferInst>(user) && use.getOperandNo() == 1);
}

bool writes_plainly(const Use& use) {
  const User* user = use.getUser();
  return (isa<StoreInst>(user) && is_address(use)) || isa<MemIntrinsic>(user) ||
         builtin_name(*user).starts_with("ocl.");
}

bool can_be_copied(AllocaInst& variable, const DenseSet<const Instruction*>& scoped) {
  const bool is_small = size_of(variable) <= largest_copied_table;
  return all_of(final_uses_of(&variable), [&](const Use* use) {
    const auto* user = cast<Instruction>(use->getUser());
    if (builtin_name(*user) == pin) return true;
    if (user->isAtomic() || origins_of(use->get()).size() != 1) return false;
    if (!is_small && use->get()->stripInBoundsConstantOffsets() != &variable) return false;
    return only_reads(*use) || (writes_plainly(*use) && !scoped.contains(user));
  });
}

bool release_variables(Function& function) {
  const auto scoped = in_work_item_scopes(function);
  bool released = false;
  for (CallInst* call : pins_in(function)) {
    if (!can_be_copied(*cast<AllocaInst>(call->getArgOperand(0)), scoped)) continue;
    call->eraseFromParent();
    released = true;
  }
  return released;
}

} // namespace

void share_group_variables(Function& function, GroupMemory& memory, Optimiser& optimiser) {
  pin_variables(function);
  inline_work_item_scopes(function, optimiser);
  while (release_variables(function)) optimiser.run(function, Optimiser::Effort::tidy);

  for (CallInst* call : pins_in(function)) {
    auto* variable = cast<AllocaInst>(call->getArgOperand(0));
    call->eraseFromParent();
    for (User* user : make_early_inc_range(variable->users()))
      if (auto* lifetime = dyn_cast<LifetimeIntrinsic>(user)) lifetime->eraseFromParent();
    replace_and_erase(*variable, memory.allocate(size_of(*variable), variable->getAlign()));
  }
}

} // namespace spoke::lower
