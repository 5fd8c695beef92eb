// Questions about instructions and the values that they define, and changes to their uses.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

using IdMap = std::unordered_map<Id, Id>;

/// The type of every value that a function could use when this was made, and of any global.
class ValueTypes {
public:
  ValueTypes(const Module& module, const Function& function);
  Id of(Id value) const;

private:
  const Module& module_;
  IdMap local_;
};

bool is_atomic(Op op);
/// A read-modify-write that needs no order, and no scope beyond the device.
bool is_opencl_12_atomic(const Module& module, const Instruction& atomic);
/// Whether an operand of memory semantics is constant and names no order.
bool is_relaxed(const Module& module, Id semantics);
bool is_shuffle(Op op);
/// A collective operation whose first operand is its scope.
bool is_group_operation(Op op);
/// The value of a scope operand. One that is not constant counts as the widest.
spv::Scope scope_of(const Module& module, Id scope);
bool leaves_work_group(spv::Scope scope);
/// Whether the result follows from the operands alone and nothing else happens.
bool is_pure(const Instruction& instruction, const Module& module, const ValueTypes& types);
/// Whether an OpLoad, OpStore or copy is marked Volatile.
bool is_volatile(const Instruction& instruction);

/// Replaces each id that is a key, wherever the instruction has it.
void remap(Instruction& instruction, const IdMap& map);
/// Makes each operand that is a key name its value instead, following chains to their end.
void replace_uses(Function& function, const IdMap& replacements);
/// Makes the phis of `block` name `to` as a predecessor in place of `from`.
void rename_predecessor(Block& block, Id from, Id to);

} // namespace spoke::spirv
