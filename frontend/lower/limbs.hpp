// Arithmetic on integers of any width, held in 64-bit limbs.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace spoke::lower {

/// Least significant limb first. The bits of the last limb past `width` are zero.
struct Limbs {
  llvm::SmallVector<llvm::Value*, 2> words;
  unsigned width = 0;
};

inline unsigned limb_count(unsigned width) { return (width + 63) / 64; }

class LimbArithmetic {
public:
  explicit LimbArithmetic(llvm::IRBuilderBase& builder) : b_(builder) {}

  /// Truncates, or extends by sign or by zeros.
  Limbs resize(Limbs x, unsigned width, bool is_signed);
  /// Division takes at most 64 bits.
  Limbs binary(llvm::Instruction::BinaryOps opcode, const Limbs& x, const Limbs& y);
  llvm::Value* compare(llvm::CmpInst::Predicate predicate, const Limbs& x, const Limbs& y);

private:
  using Words = llvm::SmallVector<llvm::Value*, 2>;

  Words filled(const Limbs& x, bool is_signed);
  Limbs trimmed(Words words, unsigned width);
  llvm::Value* carry_of(llvm::Value* smaller, llvm::Value* larger);
  Words add(const Words& x, const Words& y, bool subtracts);
  Words multiply(const Words& x, const Words& y);
  Words shift(llvm::Instruction::BinaryOps opcode, Words x, llvm::Value* count);

  llvm::IRBuilderBase& b_;
};

} // namespace spoke::lower
