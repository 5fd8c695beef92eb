// One run through a function's body. Calls are expanded in place, so each has its own frame.
#pragma once

#include "frontend/ptx/recursion.hpp"

#include <llvm/ADT/StringMap.h>

namespace spoke::ptx {

class Frame;

/// What all frames of a kernel share.
struct Construction {
  explicit Construction(Kernel& kernel) : kernel(kernel), builder(&kernel.function().getEntryBlock()) {}

  llvm::BasicBlock* new_block() const {
    return llvm::BasicBlock::Create(builder.getContext(), "", kernel.root.function);
  }
  /// For what follows a jump, which nothing reaches unless it has a label.
  void start_unreachable() { builder.SetInsertPoint(new_block()); }
  /// Ends the thread, with an error for the host.
  void trap(const std::string& message);
  /// A 32-bit variable of the thread that starts at zero.
  llvm::AllocaInst* state(llvm::StringRef name);
  /// A variable of the block that PTX does not name.
  Value* shared_state(llvm::StringRef name, unsigned bytes);

  Kernel& kernel;
  Builder builder;
  std::vector<Frame*> callers;
  Recursion recursion;
  std::size_t instructions = 0;
  std::map<const Declaration*, std::uint32_t> shared_offsets;
  llvm::StringMap<llvm::AllocaInst*> states;
  llvm::StringMap<Value*> shared_states;
  /// Where the module's variables start, and its managed ones.
  Value *data = nullptr, *managed = nullptr;
};

/// What a name stands for.
struct Binding {
  const Declaration* declaration = nullptr;
  /// A register's components, or the memory of a .local or .param variable; null for others.
  std::array<Value*, 4> storage{};
};

/// A register's or a variable's storage, outside any frame.
llvm::AllocaInst* new_storage(Construction& construction, const Declaration& variable);

class Frame {
public:
  Frame(Construction& construction, const Function& function);

  /// Gives a parameter or a result its storage, before run().
  Binding& bind(const Declaration& parameter, Value* memory = nullptr);
  /// Leaves the builder where the function has returned.
  void run();
  /// From within run(): runs it anew on the arguments, and fills the results. All are variables like its own.
  void run_again(llvm::ArrayRef<Value*> arguments, llvm::ArrayRef<Value*> results);

  Construction& construction() const { return construction_; }
  const Function& function() const { return function_; }
  llvm::BasicBlock* end() const { return end_; }

  /// Nothing if no scope and no source declares the variable.
  std::optional<Binding> find(std::string_view name);
  llvm::BasicBlock* block_of(const Operand& label) const;
  const std::vector<Operand>& targets_of(const Operand& label) const;

private:
  struct Scope {
    std::unordered_map<std::string_view, Binding> names;
    std::unordered_map<std::string_view, const Declaration*> numbered;
    std::unordered_map<std::string_view, std::pair<const Label*, llvm::BasicBlock*>> labels;
  };

  Binding make_storage(const Declaration& variable);
  void declare(const Declaration& variable);
  void open_scope(std::span<const Statement> rest);
  void translate(const Instruction& instruction);
  void return_to_callers(llvm::BasicBlock* before);
  const std::pair<const Label*, llvm::BasicBlock*>& label_named(const Operand& label) const;

  Construction& construction_;
  const Function& function_;
  llvm::BasicBlock *start_, *end_;
  std::deque<Scope> scopes_;
  std::size_t first_variable_;
  /// The calls from within, and where each goes on. `caller_` numbers them from 1.
  std::vector<std::pair<Recursion::Call, llvm::BasicBlock*>> recursive_calls_;
  llvm::AllocaInst* caller_ = nullptr;
};

/// Gives the kernel's function its body, with markers and calls to the library.
void build_body(Kernel& kernel);

} // namespace spoke::ptx
