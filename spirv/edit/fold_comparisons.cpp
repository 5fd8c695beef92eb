// Evaluates comparisons whose operands another edit has made constant, such as the size of an emulated sub-group.
#include "spirv/edit/fold_comparisons.hpp"

namespace spoke::spirv {
namespace {

using enum Op;

/// The operands have their sign bits at the top.
bool compare(Op op, std::uint64_t a, std::uint64_t b) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  switch (op) {
  case OpIEqual: return a == b;
  case OpINotEqual: return a != b;
  case OpUGreaterThan: return a > b;
  case OpUGreaterThanEqual: return a >= b;
  case OpULessThan: return a < b;
  case OpULessThanEqual: return a <= b;
  case OpSGreaterThan: return signed_a > signed_b;
  case OpSGreaterThanEqual: return signed_a >= signed_b;
  case OpSLessThan: return signed_a < signed_b;
  default: return signed_a <= signed_b;
  }
}

} // namespace

bool fold_comparisons(Module& module, Function& function) {
  bool changed = false;
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      if (instruction.op < OpIEqual || instruction.op > OpSLessThanEqual) continue;
      const auto a = module.constant_bits(instruction.id(0));
      const auto b = module.constant_bits(instruction.id(1));
      if (!a || !b) continue;
      const Word spare_bits = (64 - module.bits(module.global(instruction.id(0)).type)) % 64;
      instruction.operands = {module.boolean(compare(instruction.op, *a << spare_bits, *b << spare_bits))};
      instruction.op = OpCopyObject;
      changed = true;
    }
  }
  return changed;
}

} // namespace spoke::spirv
