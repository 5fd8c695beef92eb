// One kernel on its way from PTX to the lowering.
#pragma once

#include "frontend/lower/ir.hpp"
#include "frontend/lower/root.hpp"
#include "frontend/ptx/markers.hpp"
#include "frontend/ptx/syntax/program.hpp"

namespace spoke::ptx {

using llvm::Value;
using Builder = llvm::IRBuilder<>;

struct Kernel {
  Kernel(Program& program, const Function& source, Options options, llvm::Module& module);

  llvm::Function& function() const { return *root.function; }
  /// Inserts where a value is there for the whole kernel, after the variables.
  Builder at_start() const;
  Value* read_closure(llvm::Type* type, std::uint32_t offset) const;
  /// One of the pointers of HiddenArguments.
  Value* hidden_pointer(std::size_t offset);
  /// Returns its offset.
  std::uint32_t reserve_shared(std::uint64_t bytes, std::uint64_t alignment, Place place);

  Program& program;
  const Function& source;
  const Signature& signature;
  Options options;
  lower::Root root;
  Translation result;
  std::vector<spirv::Trap> traps;

  /// These are computed at the start, and are valid only until the function is first optimised.
  Value* shared_memory = nullptr;
  std::array<Value*, 3> thread{}, block_size{};
  Value *flat_thread = nullptr, *lane = nullptr;
  std::uint64_t dynamic_shared_alignment = 16;
};

/// Calls a function of frontend/ptx/library/. Operands are converted bit for bit, and a real result comes back as bits.
Value* call_library(Builder& builder, llvm::StringRef name, llvm::ArrayRef<Value*> operands);

std::unique_ptr<llvm::Module> load_library(llvm::LLVMContext& context);

} // namespace spoke::ptx
