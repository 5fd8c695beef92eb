// Integer stand-ins for private, local and constant pointers, computed beside them from their offsets alone.
//
// Converting such a pointer itself would expose bits that differ between devices, keep its variable out of registers,
// and can send Intel's CPU vectoriser into endless recursion.
#pragma once

#include "frontend/lower/constant_tables.hpp"

namespace spoke::lower {

class PointerOffsets {
public:
  explicit PointerOffsets(const ConstantTables& constants) : constants_(constants) {}

  /// The distance from the start of the pointer's arena. Objects that are in no arena lie far apart beyond it.
  llvm::Value* of(llvm::Value* pointer);

private:
  std::uint64_t place_of(llvm::Value* object);
  llvm::Value* derive(llvm::Instruction& pointer);

  const ConstantTables& constants_;
  llvm::DenseMap<llvm::Value*, llvm::WeakTrackingVH> offsets_;
  std::uint64_t loose_objects_ = 0;
};

} // namespace spoke::lower
