// Repeats a pointer's arithmetic, selects and phis on integers, on demand.
#include "frontend/lower/pointer_offsets.hpp"

#include "frontend/lower/builtins.hpp"

#include <llvm/Analysis/Utils/Local.h>

using namespace llvm;

namespace spoke::lower {

std::uint64_t PointerOffsets::place_of(Value* object) {
  const auto argument = argument_of(*object);
  if (builtin_name(*object) == "private_arena" || (argument && argument->kind == spirv::ArgumentKind::local_memory))
    return 0;
  if (auto* table = dyn_cast<GlobalVariable>(object))
    if (const auto offset = constants_.arena_offset(table)) return *offset;
  constexpr unsigned spacing_bits = 36;
  // Each call for group scratch memory gives the same address, so it has the first place to itself.
  return (argument ? 1 : 2 + loose_objects_++) << spacing_bits;
}

Value* PointerOffsets::derive(Instruction& pointer) {
  IRBuilder<> builder(&pointer);
  if (auto* phi = dyn_cast<PHINode>(&pointer)) {
    PHINode* merged = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
    // A loop leads back here.
    offsets_[phi] = merged;
    for (auto [incoming, block] : zip(phi->incoming_values(), phi->blocks()))
      merged->addIncoming(of(incoming.get()), block);
    return merged;
  }
  if (auto* choice = dyn_cast<SelectInst>(&pointer)) {
    Value* if_true = of(choice->getTrueValue());
    return builder.CreateSelect(choice->getCondition(), if_true, of(choice->getFalseValue()));
  }
  Value* base = of(pointer.getOperand(0));
  return isa<FreezeInst>(pointer)
             ? base
             : builder.CreateAdd(base, emitGEPOffset(&builder, pointer.getDataLayout(), &pointer, true));
}

Value* PointerOffsets::of(Value* pointer) {
  if (Value* known = offsets_.lookup(pointer)) return known;
  Value* offset = derives_pointer(*pointer)
                      ? derive(cast<Instruction>(*pointer))
                      : ConstantInt::get(Type::getInt64Ty(pointer->getContext()), place_of(pointer));
  offsets_[pointer] = offset;
  return offset;
}

} // namespace spoke::lower
