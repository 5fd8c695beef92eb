// The steps between a kernel as it was written and the lowering. translate.cpp puts them in order.
#pragma once

#include "frontend/ptx/kernel.hpp"

namespace spoke::ptx {

/// Turns addresses, which are integers in PTX, into offsets from the pointers that they came from. With `only_own`,
/// just those of the thread's own memory and its parameters, which may hold others.
void recover_pointers(Kernel& kernel, bool only_own);

/// Gives printf, failed assertions and traps their final form.
void record_messages(Kernel& kernel);

/// Puts a step in each loop that waits for another thread, which may be in the same block.
void pause_spin_loops(Kernel& kernel);

/// Who is sure to have the same value, or to be at the same place.
enum class Agreement : std::uint8_t { block, warp, none };

struct Convergence {
  /// The least among the kernel's barriers, and among its meetings and steps.
  Agreement at_barriers = Agreement::block, at_warp_operations = Agreement::block;
  bool has_warp_operations = false;
};

/// With `whole_warps`, the block's width is a multiple of 32.
Convergence analyse_convergence(Kernel& kernel, bool whole_warps);

// Each of these three replaces all markers that wait and that ask.
/// All lanes of a warp are at each warp operation together, and all threads at each barrier.
void use_sub_groups(Kernel& kernel);
/// All threads are at each together.
void use_barriers(Kernel& kernel);
/// Right for any kernel.
void use_state_machine(Kernel& kernel);

/// Replaces the markers for a thread's place and the block's size.
void resolve_threads(Kernel& kernel);

inline std::vector<llvm::CallInst*> calls_to(Kernel& kernel, llvm::function_ref<bool(llvm::StringRef)> is_wanted) {
  std::vector<llvm::CallInst*> calls = lower::all_of_kind<llvm::CallInst>(kernel.function());
  llvm::erase_if(calls, [&](const llvm::CallInst* call) { return !is_wanted(lower::builtin_name(*call)); });
  return calls;
}

inline std::vector<llvm::CallInst*> calls_to(Kernel& kernel, llvm::StringRef marker) {
  return calls_to(kernel, [&](llvm::StringRef name) { return name == marker; });
}

/// The first operand, which is a constant.
inline unsigned first_number(const llvm::Value& call) {
  return llvm::cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(call).getArgOperand(0))->getZExtValue();
}

inline bool is_marker(const llvm::Value& value, llvm::StringRef name, unsigned number) {
  return lower::builtin_name(value) == name && first_number(value) == number;
}

/// Where in the closure a load reads, if that is fixed.
std::optional<std::uint32_t> closure_offset(const Kernel& kernel, const llvm::Value& value);

} // namespace spoke::ptx
