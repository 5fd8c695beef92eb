// Takes the bounds off a local address that is within them. Any other keeps them, so the simulator reports it.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"
#include "spirv/layout.hpp"
#include "spirv/local_bounds.hpp"

namespace spoke::spirv {
namespace {

using enum Op;

/// How many of the first operands may be pointers that the instruction follows.
std::size_t followed_operands(const Instruction& instruction) {
  if (instruction.op == OpLoad || instruction.op == OpStore || is_atomic(instruction.op)) return 1;
  if (instruction.op == OpCopyMemory || instruction.op == OpCopyMemorySized) return 2;
  return instruction.op == OpExtInst || instruction.op == OpGroupAsyncCopy ? instruction.operands.size() : 0;
}

Id checked(Builder& builder, Id type, Id pointer, std::uint64_t bytes) {
  using namespace local_bounds;
  Module& module = builder.module();
  const Id u64 = module.int_type(64);
  const auto with = [&](Op op, Id value, std::uint64_t number) {
    return builder.emit(op, u64, {value, module.constant(u64, number)});
  };
  const Id address = builder.emit(OpConvertPtrToU, u64, {pointer});
  const auto field = [&](unsigned shift) {
    return with(OpBitwiseAnd, with(OpShiftRightLogical, address, shift), field_mask);
  };
  // One subtraction tests both ends, as a position before the start wraps round to a large one.
  const Id position = with(OpBitwiseAnd, builder.emit(OpISub, u64, {address, field(start_shift)}), position_mask);
  const Id fits =
      builder.emit(OpULessThanEqual, module.bool_type(), {with(OpIAdd, position, bytes), field(size_shift)});
  const Id plain = with(OpBitwiseAnd, address, ~tag_mask);
  return builder.emit(OpConvertUToPtr, type, {builder.emit(OpSelect, u64, {fits, plain, address})});
}

} // namespace

void check_local_bounds(Module& module, const Target& target) {
  if (!target.has_local_bounds) return;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    const std::size_t count = followed_operands(instruction);
    if (count == 0) return false;
    Instruction access = instruction;
    for (Operand& operand : std::span(access.operands).first(std::min(count, access.operands.size()))) {
      const Id type = operand.is_id ? rewriter.type_of(operand.id()) : Id{};
      if (!type || !module.is_pointer(type) || module.storage(type) != spv::StorageClass::Workgroup) continue;
      const bool is_whole = access.op == OpLoad || access.op == OpStore;
      operand = checked(rewriter, type, operand.id(), is_whole ? layout_of(module, module.pointee(type)).size : 1);
    }
    rewriter.block().instructions.push_back(std::move(access));
    return true;
  });
}

} // namespace spoke::spirv
