// Builtin variables and sub-group operations.
#include "spirv/opencl_c/instructions.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;
using spv::BuiltIn;

struct Query {
  BuiltIn builtin;
  /// A function of the dimension for a vector, and a whole expression for a scalar.
  std::string_view text;
};

constexpr Query queries[] = {
    {BuiltIn::GlobalInvocationId, "get_global_id"},
    {BuiltIn::LocalInvocationId, "get_local_id"},
    {BuiltIn::WorkgroupId, "get_group_id"},
    {BuiltIn::GlobalSize, "get_global_size"},
    {BuiltIn::WorkgroupSize, "get_local_size"},
    {BuiltIn::EnqueuedWorkgroupSize, "get_local_size"},
    {BuiltIn::NumWorkgroups, "get_num_groups"},
    {BuiltIn::GlobalOffset, "get_global_offset"},
    {BuiltIn::WorkDim, "get_work_dim()"},
    {BuiltIn::LocalInvocationIndex,
     "((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))"},
    {BuiltIn::GlobalLinearId, "(((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + get_global_id(1) - "
                              "get_global_offset(1)) * get_global_size(0) + get_global_id(0) - get_global_offset(0))"},
    {BuiltIn::SubgroupId, "get_sub_group_id()"},
    {BuiltIn::NumSubgroups, "get_num_sub_groups()"},
    {BuiltIn::NumEnqueuedSubgroups, "get_num_sub_groups()"},
    {BuiltIn::SubgroupLocalInvocationId, "get_sub_group_local_id()"},
    {BuiltIn::SubgroupSize, "get_sub_group_size()"},
    {BuiltIn::SubgroupMaxSize, "get_max_sub_group_size()"},
};

struct Collective {
  Op op;
  const char* name;
  bool is_signed = false;
};

constexpr Collective folds[] = {{OpGroupIAdd, "add"}, {OpGroupFAdd, "add"}, {OpGroupSMin, "min", true},
                                {OpGroupUMin, "min"}, {OpGroupFMin, "min"}, {OpGroupSMax, "max", true},
                                {OpGroupUMax, "max"}, {OpGroupFMax, "max"}};

/// Their last two operands are a value and a lane.
constexpr Collective exchanges[] = {{OpGroupBroadcast, "sub_group_broadcast"},
                                    {OpGroupNonUniformShuffle, "sub_group_shuffle"},
                                    {OpGroupNonUniformShuffleXor, "sub_group_shuffle_xor"},
                                    {OpSubgroupShuffleINTEL, "intel_sub_group_shuffle"},
                                    {OpSubgroupShuffleXorINTEL, "intel_sub_group_shuffle_xor"}};

void write_query(Context& context, const Instruction& load, BuiltIn builtin) {
  const auto* query = std::ranges::find(queries, builtin, &Query::builtin);
  if (query == std::end(queries)) refuse("the builtin variable number " + std::to_string(static_cast<Word>(builtin)));
  const std::string text(query->text);
  if (text.find("sub_group") != std::string::npos) use_sub_groups(context.program);
  if (context.module.lanes(load.type) == 1) return context.define({text});
  Expression vector{"(ulong3)(" + text + "(0), " + text + "(1), " + text + "(2))", Precedence::unary, load.type};
  vector.lane_function = text;
  context.bind(load.result, vector);
}

Expression fold(Context& context, const Instruction& instruction, const Collective& row) {
  constexpr const char* kinds[] = {"sub_group_reduce_", "sub_group_scan_inclusive_", "sub_group_scan_exclusive_"};
  if (instruction.word(1) >= std::size(kinds)) refuse("a clustered " + name_of(instruction.op));
  return call(kinds[instruction.word(1)] + std::string(row.name), {context.value(instruction.id(2), row.is_signed)})
      .typed(instruction.type, row.is_signed);
}

Expression exchange(Context& context, const Instruction& instruction, const Collective& row) {
  if (std::string_view(row.name).starts_with("sub_group_shuffle"))
    context.program.extensions.insert("cl_khr_subgroup_shuffle");
  const std::size_t last = instruction.operands.size() - 1;
  const Expression value = context.value(instruction.id(last - 1), false);
  Expression lane = context.value(instruction.id(last), false);
  if (context.module.bits(lane.type) != 32) lane = prefix("(uint)", lane);
  // The functions for narrower integers belong to further extensions.
  if (context.module.lanes(value.type) > 1 || context.module.is_float(value.type) ||
      context.module.bits(value.type) >= 32)
    return call(row.name, {value, lane});
  return context.spelling.cast(call(row.name, {prefix("(uint)", value), lane}), instruction.type);
}

/// Adapting has left only shuffles of 32 bits, and on warps votes, for the vendors' functions.
bool write_vendor_operation(Context& context, const Instruction& instruction) {
  Program& program = context.program;
  const bool on_warps = program.target.takes(FastPath::ptx_warps);
  if (is_shuffle(instruction.op) && (on_warps || program.target.takes(FastPath::amd_shuffles))) {
    const std::vector operands{context.value(instruction.id(1), false), context.value(instruction.id(2), false)};
    context.define_effect(on_warps ? call_vendor(program, FastPath::ptx_warps, "ptx_shuffle", operands)
                                   : call_vendor(program, FastPath::amd_shuffles, "amd_shuffle", operands));
    return true;
  }
  if (!on_warps || (instruction.op != OpGroupAll && instruction.op != OpGroupAny)) return false;
  const bool all = instruction.op == OpGroupAll;
  const Expression vote = context.value(instruction.id(1));
  const Expression votes = call_vendor(program, FastPath::ptx_warps, "ptx_ballot", {all ? negation(vote) : vote});
  context.define_effect(infix(votes, all ? "==" : "!=", {"0"}));
  return true;
}

} // namespace

Expression call_vendor(Program& program, FastPath path, std::string_view function,
                       const std::vector<Expression>& arguments) {
  program.fast_paths.insert(path);
  return call(function, arguments);
}

void use_sub_groups(Program& program) {
  if (!program.target.has_sub_groups()) refuse("a sub-group operation for a device without sub-groups");
  program.extensions.insert(program.target.intel_sub_groups ? "cl_intel_subgroups" : "cl_khr_subgroups");
  program.needs_opencl_c_2 |= !program.target.intel_sub_groups;
}

bool write_work_item(Context& context, const Instruction& instruction) {
  const Op op = instruction.op;
  if (op == OpLoad) {
    const auto builtin = context.module.builtin_of(instruction.id(0));
    if (builtin) write_query(context, instruction, *builtin);
    return builtin.has_value();
  }
  const Collective* folded = find_row(folds, op);
  const Collective* exchanged = find_row(exchanges, op);
  if (folded == nullptr && exchanged == nullptr && op != OpGroupAll && op != OpGroupAny) return false;
  if (is_group_operation(op) && scope_of(context.module, instruction.id(0)) != spv::Scope::Subgroup)
    refuse(name_of(op) + " over more than a sub-group");
  if (write_vendor_operation(context, instruction)) return true;
  use_sub_groups(context.program);
  if (folded != nullptr) {
    context.define_effect(fold(context, instruction, *folded));
  } else if (exchanged != nullptr) {
    context.define_effect(exchange(context, instruction, *exchanged));
  } else {
    const Expression vote =
        call(op == OpGroupAll ? "sub_group_all" : "sub_group_any", {context.value(instruction.id(1))});
    context.define_effect(infix(vote, "!=", {"0"}));
  }
  return true;
}

} // namespace spoke::spirv::opencl_c
