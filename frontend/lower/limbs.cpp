// Schoolbook arithmetic on limbs. A folding builder removes the steps that constants make idle.
#include "frontend/lower/limbs.hpp"

#include "frontend/lower/builtins.hpp"
#include "frontend/lower/root.hpp"

using namespace llvm;

namespace spoke::lower {

// The limbs, with the unused bits of the last one set as an extension would.
LimbArithmetic::Words LimbArithmetic::filled(const Limbs& x, bool is_signed) {
  Words words = x.words;
  if (const unsigned spare = 64 * words.size() - x.width; is_signed && spare != 0)
    words.back() = b_.CreateAShr(b_.CreateShl(words.back(), spare), spare);
  return words;
}

Limbs LimbArithmetic::trimmed(Words words, unsigned width) {
  words.resize(limb_count(width));
  if (width % 64 != 0) words.back() = b_.CreateAnd(words.back(), maskTrailingOnes<std::uint64_t>(width % 64));
  return {std::move(words), width};
}

Limbs LimbArithmetic::resize(Limbs x, unsigned width, bool is_signed) {
  Words words = filled(x, is_signed);
  if (words.size() < limb_count(width))
    words.resize(limb_count(width), is_signed ? b_.CreateAShr(words.back(), 63) : b_.getInt64(0));
  return trimmed(std::move(words), width);
}

Value* LimbArithmetic::carry_of(Value* smaller, Value* larger) {
  return b_.CreateZExt(b_.CreateICmpULT(smaller, larger), b_.getInt64Ty());
}

LimbArithmetic::Words LimbArithmetic::add(const Words& x, const Words& y, bool subtracts) {
  const auto opcode = subtracts ? Instruction::Sub : Instruction::Add;
  Words result;
  Value* carry = b_.getInt64(0);
  for (auto [a, b] : zip(x, y)) {
    Value* partial = b_.CreateBinOp(opcode, a, b);
    result.push_back(b_.CreateBinOp(opcode, partial, carry));
    carry = subtracts ? b_.CreateOr(carry_of(a, b), carry_of(partial, carry))
                      : b_.CreateOr(carry_of(partial, a), carry_of(result.back(), partial));
  }
  return result;
}

LimbArithmetic::Words LimbArithmetic::multiply(const Words& x, const Words& y) {
  const Words zero(x.size(), b_.getInt64(0));
  Words total = zero;
  for (std::size_t i = 0; i < x.size(); ++i) {
    Words low = zero;
    Words high = zero;
    for (std::size_t j = 0; i + j < x.size(); ++j) {
      if (x[i] == zero[0] || y[j] == zero[0]) continue;
      low[i + j] = b_.CreateMul(x[i], y[j]);
      if (i + j + 1 < x.size()) high[i + j + 1] = call_builtin(b_, "ocl.u_mul_hi", b_.getInt64Ty(), {x[i], y[j]});
    }
    total = add(add(total, low, false), high, false);
  }
  return total;
}

LimbArithmetic::Words LimbArithmetic::shift(Instruction::BinaryOps opcode, Words x, Value* count) {
  const bool left = opcode == Instruction::Shl;
  Value* fill = opcode == Instruction::AShr ? b_.CreateAShr(x.back(), 63) : b_.getInt64(0);
  // Reversed, a left shift moves limbs the same way as a right shift.
  if (left) std::reverse(x.begin(), x.end());
  const auto limb = [&](std::size_t i) { return i < x.size() ? x[i] : fill; };
  for (std::size_t step = 1; step < x.size(); step *= 2) {
    Value* moves = b_.CreateIsNotNull(b_.CreateAnd(count, 64 * step));
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = b_.CreateSelect(moves, limb(i + step), x[i]);
  }
  Value* bits = b_.CreateAnd(count, 63);
  Value* rest = b_.CreateXor(bits, 63);
  const auto forward = left ? Instruction::Shl : Instruction::LShr;
  const auto backward = left ? Instruction::LShr : Instruction::Shl;
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    Value* entering = b_.CreateBinOp(backward, b_.CreateBinOp(backward, x[i + 1], b_.getInt64(1)), rest);
    x[i] = b_.CreateOr(b_.CreateBinOp(forward, x[i], bits), entering);
  }
  x.back() = b_.CreateBinOp(opcode, x.back(), bits);
  if (left) std::reverse(x.begin(), x.end());
  return x;
}

Limbs LimbArithmetic::binary(Instruction::BinaryOps opcode, const Limbs& x, const Limbs& y) {
  switch (opcode) {
  case Instruction::Add:
  case Instruction::Sub: return trimmed(add(x.words, y.words, opcode == Instruction::Sub), x.width);
  case Instruction::Mul: return trimmed(multiply(x.words, y.words), x.width);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr: return trimmed(shift(opcode, filled(x, opcode == Instruction::AShr), y.words[0]), x.width);
  default: break;
  }
  if (Instruction::isIntDivRem(opcode) && x.words.size() > 1) throw InternalError("a wide division was not expanded");
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Words result;
  for (auto [a, b] : zip(filled(x, is_signed), filled(y, is_signed))) result.push_back(b_.CreateBinOp(opcode, a, b));
  return trimmed(std::move(result), x.width);
}

Value* LimbArithmetic::compare(CmpInst::Predicate predicate, const Limbs& x, const Limbs& y) {
  const Words a = filled(x, CmpInst::isSigned(predicate));
  const Words b = filled(y, CmpInst::isSigned(predicate));
  Value* result = nullptr;
  // The highest limb that differs decides, and only the top one has a sign.
  for (std::size_t i = 0; i < a.size(); ++i) {
    Value* here = b_.CreateICmp(i + 1 == a.size() ? predicate : ICmpInst::getUnsignedPredicate(predicate), a[i], b[i]);
    result = result ? b_.CreateSelect(b_.CreateICmpEQ(a[i], b[i]), result, here) : here;
  }
  return result;
}

} // namespace spoke::lower
