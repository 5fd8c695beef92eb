// One case for each operation.
#include "spirv/estimate/integer_step.hpp"

namespace spoke::spirv {

std::optional<std::uint64_t> integer_step(Op op, Word bits, std::uint64_t a, std::uint64_t b) {
  using enum Op;
  const std::int64_t left = sign_extend(a, bits), right = sign_extend(b, bits);
  const bool divides = op == OpUDiv || op == OpUMod || op == OpSDiv || op == OpSRem;
  if (divides && (b == 0 || (right == -1 && left == INT64_MIN))) return std::nullopt;
  switch (op) {
  case OpIAdd: return a + b;
  case OpISub: return a - b;
  case OpIMul: return a * b;
  case OpUDiv: return a / b;
  case OpUMod: return a % b;
  case OpSDiv: return left / right;
  case OpSRem: return left % right;
  case OpSNegate: return -a;
  case OpShiftLeftLogical: return a << b % 64;
  case OpShiftRightLogical: return a >> b % 64;
  case OpShiftRightArithmetic: return left >> b % 64;
  case OpBitwiseAnd:
  case OpLogicalAnd: return a & b;
  case OpBitwiseOr:
  case OpLogicalOr: return a | b;
  case OpBitwiseXor: return a ^ b;
  case OpNot:
  case OpLogicalNot: return ~a;
  case OpUConvert: return a;
  case OpSConvert: return left;
  case OpIEqual:
  case OpLogicalEqual: return a == b;
  case OpINotEqual:
  case OpLogicalNotEqual: return a != b;
  case OpULessThan: return a < b;
  case OpULessThanEqual: return a <= b;
  case OpUGreaterThan: return a > b;
  case OpUGreaterThanEqual: return a >= b;
  case OpSLessThan: return left < right;
  case OpSLessThanEqual: return left <= right;
  case OpSGreaterThan: return left > right;
  case OpSGreaterThanEqual: return left >= right;
  default: return std::nullopt;
  }
}

} // namespace spoke::spirv
