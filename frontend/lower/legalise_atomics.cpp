// Atomic moves of floats and pointers become moves of their bits, and float subtraction an addition.
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

void move_as_integer(Instruction& atomic, Type* integer) {
  IRBuilder<> builder(&atomic);
  Type* original = accessed_type(atomic);
  Instruction* copy = atomic.clone();
  copy->dropUnknownNonDebugMetadata();
  for (Use& operand : copy->operands())
    if (!is_address(operand)) operand.set(builder.CreateBitOrPointerCast(operand.get(), integer));
  if (isa<AtomicCmpXchgInst>(atomic))
    copy->mutateType(StructType::get(integer, builder.getInt1Ty()));
  else if (!isa<StoreInst>(atomic))
    copy->mutateType(integer);
  builder.Insert(copy);

  if (isa<AtomicCmpXchgInst>(atomic)) {
    for (User* user : make_early_inc_range(atomic.users())) {
      auto& part = cast<ExtractValueInst>(*user);
      builder.SetInsertPoint(&part);
      replace_and_erase(
          part, builder.CreateBitOrPointerCast(builder.CreateExtractValue(copy, part.getIndices()), part.getType()));
    }
  } else if (!isa<StoreInst>(atomic)) {
    atomic.replaceAllUsesWith(builder.CreateBitOrPointerCast(copy, original));
  }
  atomic.eraseFromParent();
}

} // namespace

void legalise_atomics(Function& function) {
  std::vector<Instruction*> atomics = all_of_kind(function);
  erase_if(atomics,
           [](const Instruction* instruction) { return !instruction->isAtomic() || isa<FenceInst>(instruction); });
  for (Instruction* atomic : atomics) {
    Type* type = accessed_type(*atomic);
    const unsigned bits = function.getDataLayout().getTypeSizeInBits(type);
    if ((bits != 32 && bits != 64) || type->isVectorTy())
      throw Refusal(*atomic, "uses an atomic of other than 32 or 64 bits");
    auto* update = dyn_cast<AtomicRMWInst>(atomic);
    if (update && update->getOperation() == AtomicRMWInst::FSub) {
      update->setOperation(AtomicRMWInst::FAdd);
      update->setOperand(1, IRBuilder<>(update).CreateFNeg(update->getValOperand()));
    }
    if (!type->isIntegerTy() && !(update && update->isFloatingPointOperation()))
      move_as_integer(*atomic, Type::getIntNTy(function.getContext(), bits));
  }
}

} // namespace spoke::lower
