// Appends instructions to a block.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

class Builder {
public:
  explicit Builder(Module& module) : module_(&module) {}
  Builder(Module& module, Block& block) : module_(&module), block_(&block) {}

  /// Given to each instruction from now on.
  SourceLine line;

  Module& module() const { return *module_; }
  Block& block() const { return *block_; }
  void move_to(Block& block) { block_ = &block; }

  /// An instruction with a result. Give `result` if its id was taken early, as for the operand of a phi.
  Id emit(Op op, Id type, Operands operands, Id result = {}) {
    if (!result) result = module_->new_id();
    block_->instructions.push_back({op, type, result, std::move(operands), line});
    return result;
  }

  /// An instruction with no result.
  void emit_void(Op op, Operands operands = {}) {
    block_->instructions.push_back({op, {}, {}, std::move(operands), line});
  }

  /// An OpenCL.std instruction, by its number (see opencl_std.hpp).
  Id opencl_std(Word number, Id type, Operands operands, Id result = {}) {
    operands.insert(operands.begin(), {module_->opencl_std(), number});
    return emit(Op::OpExtInst, type, std::move(operands), result);
  }

  /// A bitcast, unless the types are the same.
  Id cast(Id to, Id from, Id value) { return to == from ? value : emit(Op::OpBitcast, to, {value}); }

  void branch(Id target) { emit_void(Op::OpBranch, {target}); }
  void branch(Id condition, Id if_true, Id if_false) {
    emit_void(Op::OpBranchConditional, {condition, if_true, if_false});
  }

private:
  Module* module_;
  Block* block_ = nullptr;
};

/// Puts a Function variable at the start of the entry block, which must exist.
inline Id add_local_variable(Module& module, Function& function, Id pointee) {
  const Id type = module.pointer_type(spv::StorageClass::Function, pointee);
  const Id result = module.new_id();
  auto& entry = function.blocks.front().instructions;
  entry.insert(entry.begin(), {Op::OpVariable, type, result, {spv::StorageClass::Function}});
  return result;
}

/// Appends a parameter, and changes the function's type to match. Give `result` if its id was taken early.
inline Id add_parameter(Module& module, Function& function, Id type, std::string_view name, Id result = {}) {
  if (!result) result = module.new_id();
  if (!name.empty()) module.names[result] = name;
  function.parameters.push_back({Op::OpFunctionParameter, type, result});
  std::vector<Id> types;
  types.reserve(function.parameters.size());
  for (const Instruction& parameter : function.parameters) types.push_back(parameter.type);
  function.type = module.function_type(function.return_type, types);
  return result;
}

/// Puts the block's instructions before all of the function's but its variables.
inline void add_prologue(Function& function, const Block& prologue) {
  auto& entry = function.blocks.front().instructions;
  auto start = entry.begin();
  while (start->op == Op::OpVariable) ++start;
  entry.insert(start, prologue.instructions.begin(), prologue.instructions.end());
}

} // namespace spoke::spirv
