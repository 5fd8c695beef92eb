// Works out which address spaces each pointer of a fully inlined function can point into.
#pragma once

#include "frontend/lower/ir.hpp"

namespace spoke::lower {

/// A set of address spaces, one bit each.
using Spaces = unsigned;

constexpr Spaces only(Space space) { return 1U << space; }
inline constexpr Spaces all_spaces = 0b1111;

class PointerSpaces {
public:
  /// `stored` are the spaces that a pointer read from memory may be in, besides those that this function stores.
  PointerSpaces(llvm::Function& function, Spaces stored);

  /// Never empty.
  Spaces reach(const llvm::Value* pointer) const;
  /// Nothing if the pointer must be a marked integer.
  std::optional<Space> space_of(const llvm::Value* pointer) const;
  /// Whether this use takes the pointer as a marked integer.
  bool needs_integer(const llvm::Use& use) const;

private:
  unsigned origins(const llvm::Value* pointer) const;
  void propagate(const std::vector<llvm::Instruction*>& instructions);
  void isolate_difference(llvm::Instruction& instruction);
  bool escapes(const llvm::Use& use) const;

  llvm::DenseMap<const llvm::Value*, unsigned> origins_;
  /// Conversions to an integer that serve only to subtract two pointers of one space.
  llvm::SmallPtrSet<const llvm::User*, 8> raw_conversions_;
  Spaces stored_;
};

} // namespace spoke::lower
