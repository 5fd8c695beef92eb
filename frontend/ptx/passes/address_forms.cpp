// An optimistic data-flow analysis. Whatever form it gives a value, the rest makes up the difference.
#include "frontend/ptx/passes/address_forms.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::ptx {
namespace {

using Op = llvm::Instruction;

constexpr Form mixed{nullptr, true, 0};
/// Keeps a block's span within the room that `small_allocation_bytes` leaves.
constexpr std::int64_t largest_stride = 4096;

bool is_tracked(const Value* value) { return value->getType()->isIntegerTy(32) || value->getType()->isIntegerTy(64); }
bool is_wide(const Value* value) { return value->getType()->isIntegerTy(64); }
bool is_sum(const Op& operation) { return match(&operation, m_AddLike(m_Value(), m_Value())); }
bool is_choice(const Value* value) { return isa<PHINode, SelectInst>(value); }
auto choices_of(Op& choice) { return drop_begin(choice.operands(), isa<SelectInst>(choice) ? 1 : 0); }

/// The constant that the first operand is multiplied by.
std::optional<std::int64_t> factor_of(const Op& operation) {
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  if (constant == nullptr || constant->getValue().abs().ugt(1 << 30)) return std::nullopt;
  if (operation.getOpcode() == Op::Mul) return constant->getSExtValue();
  if (operation.getOpcode() == Op::Shl && constant->getZExtValue() < 31) return 1 << constant->getZExtValue();
  return std::nullopt;
}

std::int32_t as_stride(std::int64_t stride) { return std::abs(stride) <= largest_stride ? stride : 0; }

} // namespace

AddressForms::AddressForms(llvm::Function& function, Roots roots)
    : function_(function), roots_(std::move(roots)),
      rest_type_(IntegerType::get(function.getContext(), roots_.finds_strides ? 32 : 64)) {
  std::vector<Op*> all = lower::all_of_kind(function);
  erase_if(all, [](const Op* instruction) { return !is_tracked(instruction); });
  for (bool changed = true; std::exchange(changed, false);) {
    forms_.clear();
    for (Op* instruction : all) forms_[instruction] = derive(*instruction).value_or(Form{});
    for (Op* instruction : all) changed |= is_choice(instruction) && settle(*instruction);
  }
}

std::optional<Form> AddressForms::known(Value* value) const {
  if (isa<UndefValue>(value)) return std::nullopt;
  // A pointer that was compiled in.
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return constant->getValue().getSignificantBits() > 40 ? mixed : Form{};
  const auto found = forms_.find(value);
  return found == forms_.end() ? std::nullopt : std::optional(found->second);
}

Form AddressForms::of(Value* value) const { return known(value).value_or(Form{}); }

std::optional<Form> AddressForms::merge(Op& choice) const {
  if (mixed_.contains(&choice)) return mixed;
  for (Value* operand : choices_of(choice))
    if (std::optional<Form> form = known(operand)) {
      if (strideless_.contains(&choice)) form->stride = 0;
      return form;
    }
  return std::nullopt;
}

bool AddressForms::settle(Op& choice) {
  const Form own = of(&choice);
  bool changed = false;
  for (Value* operand : choices_of(choice)) {
    const Form form = known(operand).value_or(own);
    if (form.base != own.base || form.is_mixed != own.is_mixed) changed |= mixed_.insert(&choice).second;
    if (form.stride != own.stride) changed |= strideless_.insert(&choice).second;
  }
  return changed;
}

Form AddressForms::of_operation(Op& operation, Form left, Form right) const {
  const bool has_pointer = left.base != nullptr || right.base != nullptr || left.is_mixed || right.is_mixed;
  if (is_sum(operation) || operation.getOpcode() == Op::Sub) {
    if (left.is_mixed || right.is_mixed) return mixed;
    if (is_sum(operation))
      return left.base && right.base
                 ? mixed
                 : Form{left.base ? left.base : right.base, false, as_stride(left.stride + right.stride)};
    if (right.base != nullptr && right.base != left.base) return mixed;
    return {right.base ? nullptr : left.base, false, as_stride(left.stride - right.stride)};
  }
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  switch (operation.getOpcode()) {
  case Op::Shl:
    // The upper half of a pointer that was stored in pieces.
    if (roots_.suspects_all && constant != nullptr && constant->uge(32)) return mixed;
    [[fallthrough]];
  case Op::Mul:
    if (has_pointer) return roots_.suspects_all ? Form{} : mixed;
    return {nullptr, false, as_stride(left.stride * factor_of(operation).value_or(0))};
  case Op::And:
    // Aligning a pointer, or taking its low bits.
    if (constant != nullptr && constant->getValue().getSignificantBits() <= 34)
      return constant->isNegative() ? Form{left.base, left.is_mixed, 0} : Form{};
    [[fallthrough]];
  case Op::Or:
  case Op::Xor: return has_pointer ? mixed : Form{};
  default: return {};
  }
}

std::optional<Form> AddressForms::derive(Op& instruction) const {
  if (std::int64_t constant = 0; Value* base = is_wide(&instruction) ? roots_.base_of(instruction, constant) : nullptr)
    return Form{base};
  if (is_choice(&instruction)) return merge(instruction);
  if (isa<BinaryOperator>(instruction))
    return of_operation(instruction, of(instruction.getOperand(0)), of(instruction.getOperand(1)));
  if (isa<SExtInst, ZExtInst, TruncInst>(instruction) && is_tracked(instruction.getOperand(0))) {
    const Form inner = of(instruction.getOperand(0));
    return Form{nullptr, false, inner.base != nullptr ? 0 : inner.stride};
  }
  if (is_marker(instruction, marker::thread, 0)) return Form{nullptr, false, roots_.finds_strides ? 1 : 0};
  const bool may_be_pointer =
      is_wide(&instruction) &&
      isa<LoadInst, AtomicRMWInst, ExtractValueInst, BitCastInst, FreezeInst, PtrToIntInst, IntrinsicInst>(instruction);
  return may_be_pointer && roots_.suspects_all ? mixed : Form{};
}

Value* AddressForms::without(Builder& builder, Value* value, Form form) const {
  if (form.base != nullptr) value = builder.CreateSub(value, builder.CreatePtrToInt(form.base, value->getType()));
  value = builder.CreateTrunc(value, rest_type_);
  if (form.stride == 0) return value;
  Value* thread = marker::call_pure(builder, marker::thread, rest_type_, builder.getInt32(0));
  return builder.CreateSub(value, builder.CreateMul(thread, ConstantInt::getSigned(rest_type_, form.stride)));
}

/// The value's rest if it had that form, whose base is the same.
Value* AddressForms::rest_as(Builder& builder, Value* value, Form form) {
  return without(builder, rest_of(value),
                 {nullptr, false, isa<UndefValue>(value) ? 0 : form.stride - of(value).stride});
}

Value* AddressForms::rebuild(Op& instruction) {
  Builder builder(instruction.getParent(), *instruction.getInsertionPointAfterDef());
  const Form form = of(&instruction);
  if (std::int64_t constant = 0; is_wide(&instruction) && roots_.base_of(instruction, constant) != nullptr)
    return ConstantInt::getSigned(rest_type_, constant, true);
  if (form.is_mixed) return without(builder, &instruction, {});
  if (is_marker(instruction, marker::thread, 0) && form.stride == 1) return builder.getInt32(0);

  const bool has_parts = form.base != nullptr || form.stride != 0;
  if (auto* phi = dyn_cast<PHINode>(&instruction); phi != nullptr && has_parts) {
    PHINode* rest = PHINode::Create(rest_type_, phi->getNumIncomingValues(), "", phi->getIterator());
    rests_[phi] = rest;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      Builder leaving(block->getTerminator());
      const int earlier = rest->getBasicBlockIndex(block);
      rest->addIncoming(earlier >= 0 ? rest->getIncomingValue(earlier) : rest_as(leaving, value, form), block);
    }
    return rest;
  }
  if (auto* select = dyn_cast<SelectInst>(&instruction); select != nullptr && has_parts) {
    Value* chosen = rest_as(builder, select->getTrueValue(), form);
    return builder.CreateSelect(select->getCondition(), chosen, rest_as(builder, select->getFalseValue(), form));
  }
  Value* left = instruction.getNumOperands() != 0 ? instruction.getOperand(0) : nullptr;
  if (isa<CastInst>(instruction) && form.stride != 0) return rest_of(left);
  if (is_sum(instruction) || instruction.getOpcode() == Op::Sub) {
    const int sign = is_sum(instruction) ? 1 : -1;
    Value* right = instruction.getOperand(1);
    const Form first = of(left), second = of(right);
    if (first.stride + sign * second.stride == form.stride &&
        (has_parts || second.base != nullptr || isa<Constant>(right))) {
      Value* rest = rest_of(left);
      return builder.CreateBinOp(sign > 0 ? Op::Add : Op::Sub, rest, rest_of(right));
    }
  } else if (isa<BinaryOperator>(instruction) && form.stride != 0) {
    return builder.CreateMul(rest_of(left), ConstantInt::getSigned(rest_type_, *factor_of(instruction)));
  }
  return without(builder, &instruction, form);
}

Value* AddressForms::rest_of(Value* value) {
  auto* instruction = dyn_cast<Op>(value);
  if (instruction == nullptr) return Builder(function_.getContext()).CreateTrunc(value, rest_type_);
  if (Value* rest = rests_.lookup(value)) return rest;
  Value* rest = rebuild(*instruction);
  return rests_[value] = rest;
}

} // namespace spoke::ptx
