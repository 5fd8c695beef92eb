// Each variable has its own stack, so that the optimiser drops those of the variables that no call outlives.
#include "frontend/ptx/recursion.hpp"

using namespace llvm;

namespace spoke::ptx {

void copy_variable(Builder& builder, const AllocaInst& like, Value* to, Value* from) {
  llvm::Type* type = like.getAllocatedType();
  if (type->isArrayTy())
    builder.CreateMemCpy(to, Align(1), from, Align(1), type->getArrayNumElements());
  else
    builder.CreateStore(builder.CreateLoad(type, from), to);
}

void Recursion::build_stacks(Kernel& kernel, AllocaInst* depth) const {
  for (const auto [number, entry] : enumerate(variables_)) {
    const auto [variable, is_addressable] = entry;
    auto calls = make_filter_range(calls_, [&](const Call& call) { return call.first <= number && number < call.end; });
    if (calls.empty()) continue;

    const std::uint64_t stride = alignTo(*variable->getAllocationSize(variable->getDataLayout()), variable->getAlign());
    Builder builder(variable);
    AllocaInst* stack =
        lower::new_variable(kernel.function(), ArrayType::get(builder.getInt8Ty(), stride * (deepest + 1)));
    stack->setAlignment(variable->getAlign());
    const auto slot_before = [&](llvm::Instruction* place) {
      builder.SetInsertPoint(place);
      Value* level = builder.CreateZExt(builder.CreateLoad(builder.getInt32Ty(), depth), builder.getInt64Ty());
      return builder.CreateInBoundsPtrAdd(stack, builder.CreateNUWMul(level, builder.getInt64(stride)));
    };
    if (is_addressable) {
      // A deeper call may be given its address, so it lives on the stack.
      for (Use& use : make_early_inc_range(variable->uses()))
        use.set(slot_before(cast<llvm::Instruction>(use.getUser())));
      continue;
    }
    for (const Call& call : calls) {
      copy_variable(builder, *variable, slot_before(call.leave), variable);
      copy_variable(builder, *variable, variable, slot_before(call.back->getNextNode()));
    }
  }
}

} // namespace spoke::ptx
