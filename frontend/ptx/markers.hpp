// The builtins that stand for PTX's own ideas until the passes replace them.
#pragma once

#include "frontend/lower/builtins.hpp"
#include "frontend/ptx/syntax/tree.hpp"

namespace spoke::ptx::marker {

/// ptr (i32 Space, i64 address).
inline constexpr llvm::StringLiteral address = "ptx.address";
/// void (i64): says that the number is a global address.
inline constexpr llvm::StringLiteral global = "ptx.global";
/// i32 (i32 dimension).
inline constexpr llvm::StringLiteral thread = "ptx.thread", block_size = "ptx.block_size";
/// i32 (): where dynamic shared memory starts.
inline constexpr llvm::StringLiteral dynamic_shared = "ptx.dynamic_shared";
/// i32 (ptr format, ptr arguments), and void (ptr condition, ptr file, i32 line, ptr function).
inline constexpr llvm::StringLiteral print = "ptx.print", failed_assertion = "ptx.failed_assertion";
/// void (): records the note as an error. The thread then exits.
inline constexpr llvm::StringLiteral trap = "ptx.trap";

// A thread may have to wait at these three.
/// void (): for all threads of the block that have not exited.
inline constexpr llvm::StringLiteral barrier = "ptx.barrier";
/// void (i32 mask, i32 vote, i32 words...): for the mask's lanes that have not exited, offering them the words.
inline constexpr llvm::StringLiteral meet = "ptx.meet";
/// void (): waits for nobody, but lets the others run, and keeps lanes that run together in step.
inline constexpr llvm::StringLiteral step = "ptx.step";

// These ask about the latest of those. Lanes outside its mask may or may not be counted.
/// i32 (i32 word, i32 lane[, i32 Reach, i32 amount]).
inline constexpr llvm::StringLiteral peek = "ptx.peek";
/// A hint that the lane is either the thread's own, or its own plus the amount, or its own with those bits flipped.
enum Reach : std::uint8_t { shifted, flipped };
/// i32 (): the lanes that met, those of them that voted, and the lanes that took the step together.
inline constexpr llvm::StringLiteral members = "ptx.members", ballot = "ptx.ballot", active = "ptx.active";

inline bool waits(llvm::StringRef name) { return name == barrier || name == meet || name == step; }
inline bool asks(llvm::StringRef name) { return name == peek || name == members || name == ballot || name == active; }

/// For a marker that has no effect, so that the optimiser may merge and remove its calls.
inline llvm::CallInst* call_pure(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> operands = {}) {
  llvm::CallInst* call = lower::call_builtin(builder, name, result, operands);
  llvm::Function& declared = *call->getCalledFunction();
  declared.setNotConvergent();
  declared.removeFnAttr(llvm::Attribute::NoMerge);
  declared.setDoesNotAccessMemory();
  declared.setSpeculatable();
  return call;
}

} // namespace spoke::ptx::marker
