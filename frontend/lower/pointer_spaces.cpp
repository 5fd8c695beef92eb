// A forward data-flow analysis from where pointers come from, then a look at which of them are stored.
#include "frontend/lower/pointer_spaces.hpp"

#include "frontend/lower/builtins.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

// Origins are spaces and these two.
constexpr unsigned from_null = 1U << 4;
constexpr unsigned from_integer = 1U << 5;

unsigned origin_of_root(const Value* pointer) {
  if (isa<UndefValue>(pointer)) return 0;
  if (isa<ConstantPointerNull>(pointer)) return from_null;
  if (isa<GlobalVariable>(pointer)) return only(constant_space);
  if (const auto argument = argument_of(*pointer)) return only(is_local(argument->kind) ? local_space : global_space);
  const StringRef builtin = builtin_name(*pointer);
  if (isa<AllocaInst>(pointer) || builtin == "private_arena") return only(private_space);
  // It arrives marked, and is private.
  if (builtin == "block") return only(private_space) | from_null;
  return from_integer;
}

} // namespace

PointerSpaces::PointerSpaces(Function& function, Spaces stored) : stored_(stored | only(global_space)) {
  propagate(all_of_kind(function));
  for (Instruction* instruction : all_of_kind<BinaryOperator>(function)) isolate_difference(*instruction);
  for (const Instruction& instruction : instructions(function))
    for (const Use& use : instruction.operands())
      if (use->getType()->isPointerTy() && escapes(use)) stored_ |= origins(use.get()) & all_spaces;
}

unsigned PointerSpaces::origins(const Value* pointer) const {
  return derives_pointer(*pointer) ? origins_.lookup(pointer) : origin_of_root(pointer);
}

void PointerSpaces::propagate(const std::vector<Instruction*>& instructions) {
  for (bool changed = true; std::exchange(changed, false);)
    for (const Instruction* instruction : instructions) {
      if (!derives_pointer(*instruction)) continue;
      unsigned merged = 0;
      for (const Value* operand : instruction->operands())
        if (operand->getType()->isPointerTy()) merged |= origins(operand);
      changed |= std::exchange(origins_[instruction], merged) != merged;
    }
}

void PointerSpaces::isolate_difference(Instruction& instruction) {
  auto* left = dyn_cast<PtrToIntInst>(instruction.getOperand(0));
  auto* right = dyn_cast<PtrToIntInst>(instruction.getOperand(1));
  if (instruction.getOpcode() != Instruction::Sub || !left || !right || left == right) return;
  const unsigned common = origins(left->getOperand(0)) | origins(right->getOperand(0));
  if (!has_single_bit(common) || !(common & all_spaces)) return;
  for (Use& operand : instruction.operands()) {
    auto* shared = cast<Instruction>(operand.get());
    Instruction* own = shared->clone();
    own->insertBefore(instruction.getIterator());
    operand.set(own);
    raw_conversions_.insert(own);
    if (shared->use_empty()) shared->eraseFromParent();
  }
}

bool PointerSpaces::escapes(const Use& use) const {
  const User* user = use.getUser();
  if (isa<PtrToIntInst, PtrToAddrInst>(user)) return !raw_conversions_.contains(user);
  if (const auto* call = dyn_cast<CallInst>(user)) return call->isArgOperand(&use) && builtin_name(*call) == "external";
  return address_operand(*cast<Instruction>(user)) >= 0 && !is_address(use);
}

Spaces PointerSpaces::reach(const Value* pointer) const {
  const unsigned from = origins(pointer);
  const Spaces spaces = (from & all_spaces) | (from & from_integer ? stored_ : 0);
  return spaces ? spaces : only(global_space);
}

std::optional<Space> PointerSpaces::space_of(const Value* pointer) const {
  const Spaces spaces = reach(pointer);
  // Only a global null has the same bits on every device.
  if (!has_single_bit(spaces) || (spaces != only(global_space) && (origins(pointer) & from_null))) return std::nullopt;
  return static_cast<Space>(countr_zero(spaces));
}

bool PointerSpaces::needs_integer(const Use& use) const {
  const User* user = use.getUser();
  if (derives_pointer(*user)) return !space_of(user);
  if (isa<ICmpInst>(user))
    return !space_of(use.get()) || space_of(user->getOperand(0)) != space_of(user->getOperand(1));
  return escapes(use);
}

} // namespace spoke::lower
