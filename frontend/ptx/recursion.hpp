// OpenCL has no recursion, so a call to a function that is running jumps back to its start, with a stack of its own.
#pragma once

#include "frontend/ptx/kernel.hpp"

namespace spoke::ptx {

class Recursion {
public:
  static constexpr unsigned deepest = 128;

  /// One call, while the variables from `first` to `end` exist. They are saved before `leave`, and restored after
  /// `back`.
  struct Call {
    llvm::StoreInst *leave, *back;
    std::size_t first, end;
  };

  void add_variable(llvm::AllocaInst* variable, bool is_addressable) {
    variables_.emplace_back(variable, is_addressable);
  }
  std::size_t variable_count() const { return variables_.size(); }
  void add_call(const Call& call) { calls_.push_back(call); }
  /// Once the whole kernel is there. `depth` counts the calls that have not returned.
  void build_stacks(Kernel& kernel, llvm::AllocaInst* depth) const;

private:
  std::vector<std::pair<llvm::AllocaInst*, bool>> variables_;
  std::vector<Call> calls_;
};

/// Of a whole variable, to or from memory that is laid out like it.
void copy_variable(Builder& builder, const llvm::AllocaInst& like, Value* to, Value* from);

} // namespace spoke::ptx
