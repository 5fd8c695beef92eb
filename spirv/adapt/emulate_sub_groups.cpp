// Sub-groups of one work-item.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {
namespace {

using enum Op;
using spv::BuiltIn;

Id read_dimension(Rewriter& rewriter, BuiltIn builtin, Word dimension) {
  Module& module = rewriter.module();
  const Id variable = module.builtin_variable(builtin);
  const Id vector = rewriter.emit(OpLoad, module.pointee(module.global(variable).type), {variable});
  const Id wide = rewriter.emit(OpCompositeExtract, module.int_type(64), {vector, dimension});
  return rewriter.emit(OpUConvert, module.int_type(32), {wide});
}

/// Nothing if the builtin is not about sub-groups.
Id builtin_value(Rewriter& rewriter, BuiltIn builtin) {
  Module& module = rewriter.module();
  const Id u32 = module.int_type(32);
  switch (builtin) {
  case BuiltIn::SubgroupSize:
  case BuiltIn::SubgroupMaxSize: return module.u32(1);
  case BuiltIn::SubgroupLocalInvocationId: return module.u32(0);
  case BuiltIn::NumSubgroups:
  case BuiltIn::NumEnqueuedSubgroups: {
    Id count = read_dimension(rewriter, BuiltIn::WorkgroupSize, 0);
    for (const Word dimension : {1U, 2U})
      count = rewriter.emit(OpIMul, u32, {count, read_dimension(rewriter, BuiltIn::WorkgroupSize, dimension)});
    return count;
  }
  case BuiltIn::SubgroupId: {
    Id index = read_dimension(rewriter, BuiltIn::LocalInvocationId, 2);
    for (const Word dimension : {1U, 0U}) {
      index = rewriter.emit(OpIMul, u32, {index, read_dimension(rewriter, BuiltIn::WorkgroupSize, dimension)});
      index = rewriter.emit(OpIAdd, u32, {index, read_dimension(rewriter, BuiltIn::LocalInvocationId, dimension)});
    }
    return index;
  }
  default: return {};
  }
}

Id identity_of(Module& module, Op op, Id type) {
  const Word bits = module.bits(type);
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const std::uint64_t infinity = bits == 16 ? 0x7C00 : bits == 32 ? 0x7F800000 : 0x7FF0000000000000;
  switch (op) {
  case OpGroupUMin: return module.constant(type, UINT64_MAX);
  case OpGroupSMin: return module.constant(type, sign - 1);
  case OpGroupSMax: return module.constant(type, sign);
  case OpGroupFMin: return module.constant(type, infinity);
  case OpGroupFMax: return module.constant(type, infinity | sign);
  default: return module.constant(type, 0);
  }
}

Id operation_value(Module& module, const Instruction& operation) {
  const Op op = operation.op;
  if (op == OpGroupAll || op == OpGroupAny || op == OpGroupBroadcast || op == OpGroupNonUniformShuffle ||
      op == OpGroupNonUniformShuffleXor)
    return operation.id(1);
  if (op < OpGroupIAdd || op > OpGroupSMax)
    throw Error(Error::Kind::unsupported, "Spoke cannot run " + name_of(op) + " on a device without sub-groups");
  const bool exclusive = spv::GroupOperation{operation.word(1)} == spv::GroupOperation::ExclusiveScan;
  return exclusive ? identity_of(module, op, operation.type) : operation.id(2);
}

bool emulate(Rewriter& rewriter, const Instruction& instruction) {
  Module& module = rewriter.module();
  const auto has_sub_group_scope = [&] { return scope_of(module, instruction.id(0)) == spv::Scope::Subgroup; };
  if (instruction.op == OpControlBarrier && has_sub_group_scope()) {
    const spv::Scope memory = scope_of(module, instruction.id(1));
    if (memory != spv::Scope::Subgroup && memory != spv::Scope::Invocation)
      rewriter.emit_void(OpMemoryBarrier, {instruction.id(1), instruction.id(2)});
    return true;
  }
  Id value;
  if (instruction.op == OpLoad) {
    if (const auto builtin = module.builtin_of(instruction.id(0))) value = builtin_value(rewriter, *builtin);
  } else if (is_group_operation(instruction.op) && has_sub_group_scope()) {
    value = operation_value(module, instruction);
  } else if (instruction.op == OpSubgroupShuffleINTEL) {
    value = instruction.id(0);
  }
  if (value) rewriter.forward(instruction, value);
  return static_cast<bool>(value);
}

} // namespace

void emulate_sub_groups(Module& module, const Target& target) {
  if (!target.has_sub_groups() || target.sub_group_size == 1) Rewriter::run(module, emulate);
}

} // namespace spoke::spirv
