// The state that the files of the emitter share. Each file takes one family of instructions.
#pragma once

#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/root.hpp"
#include "spirv/builder.hpp"

namespace spoke::lower {

using spirv::Id;
using spv::Op;

class Emitter {
public:
  Emitter(llvm::Function& source, const spirv::Manifest& manifest, const FindUserLine& find_line);

  spirv::Module run(llvm::GlobalVariable* constant_arena);

private:
  // emit_spirv.cpp: types, values, the signature and control flow.
  Id scalar_type(const llvm::Type* type);
  Id type_of(const llvm::Value* value);
  Id value(llvm::Value* source);
  void declare_kernel();
  void declare_external();
  std::vector<Id> external_parameter_types();
  void move_to_line_of(const llvm::Instruction& instruction);
  void emit_block(llvm::BasicBlock& block);
  void emit_terminator(llvm::Instruction& terminator);
  Id emit_instruction(llvm::Instruction& instruction);

  // arithmetic.cpp
  Id emit_binary(llvm::BinaryOperator& operation);
  Id emit_comparison(llvm::CmpInst& comparison);
  Id emit_cast(llvm::CastInst& conversion);
  Id emit_without_wrap(Op op, Id type, Id left, Id right, bool no_signed_wrap, bool no_unsigned_wrap = false);

  // memory.cpp. SPIR-V's pointers are typed: each gets the type that is accessed through it, and is cast for others.
  void choose_pointees();
  llvm::Type* pointee_of(const llvm::Value* pointer) const;
  Id pointer_type(unsigned space, const llvm::Type* pointee);
  Id reinterpret(Id pointer, Id from, Id to);
  Id value_as(llvm::Value* source, Id type);
  Id pointer_to(llvm::Value* pointer, const llvm::Type* pointee);
  Id first_element(Id array, Id pointer);
  Id emit_variable(llvm::AllocaInst& variable);
  Id emit_private_arena();
  Id table(llvm::GlobalVariable& constant);
  Id table_start(llvm::GlobalVariable& constant);
  Id emit_offset(llvm::GetElementPtrInst& offset);
  Id emit_access(llvm::Instruction& access);

  // synchronisation.cpp
  Id scope(Scope source);
  Id semantics(llvm::AtomicOrdering order);
  Id emit_atomic(llvm::Instruction& atomic);
  Id emit_sub_group_operation(llvm::StringRef name, llvm::CallInst& call);

  // builtin_calls.cpp
  Id emit_builtin(llvm::CallInst& call);
  Id emit_element_mark(llvm::CallInst& call);
  Id emit_query(spv::BuiltIn builtin, llvm::CallInst& call);
  Id emit_opencl_std(llvm::StringRef name, llvm::CallInst& call);
  Id emit_rounded_conversion(llvm::StringRef name, llvm::CallInst& call);
  Id emit_parameter(std::size_t index, const llvm::CallInst& call);
  Id emit_import_call(llvm::StringRef name, Id result, const std::vector<Id>& parameter_types, llvm::CallInst& call);

  llvm::Function& source_;
  const spirv::Manifest& manifest_;
  const FindUserLine& find_line_;
  spirv::Module module_;
  spirv::Builder code_{module_};
  spirv::Function* function_ = nullptr;
  /// Blocks too.
  llvm::DenseMap<const llvm::Value*, Id> ids_;
  llvm::DenseMap<const llvm::Value*, llvm::Type*> pointees_;
  llvm::DenseMap<const llvm::Value*, spirv::Operands> phi_operands_;
  llvm::StringMap<Id> imports_, files_;
  Id private_arena_;
};

/// The parameters of every external function.
enum ExternalParameter : std::uint8_t {
  block_parameter,
  arena_parameter,
  frame_parameter,
  local_memory_parameter,
  scratch_parameter,
  trap_parameter,
  launch_data_parameter,
};

} // namespace spoke::lower
