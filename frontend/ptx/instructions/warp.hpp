// Exchanges between the lanes of a warp.
#pragma once

#include "frontend/ptx/context.hpp"

namespace spoke::ptx {

inline void meet(Context& c, Value* mask, llvm::ArrayRef<Value*> words, Value* vote = nullptr) {
  llvm::SmallVector<Value*, 8> operands{mask, vote != nullptr ? c.b.CreateZExt(vote, c.b.getInt32Ty()) : c.number(0)};
  llvm::append_range(operands, words);
  lower::call_builtin(c.b, marker::meet, c.b.getVoidTy(), operands);
}

inline Value* peek(Context& c, unsigned word, Value* lane) {
  return lower::call_builtin(c.b, marker::peek, c.b.getInt32Ty(), {c.number(word), lane});
}

} // namespace spoke::ptx
