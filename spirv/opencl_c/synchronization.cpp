// Atomics, fences and barriers: those of OpenCL C 1.2, unless adapting has left one that needs a fast path.
#include "spirv/opencl_c/instructions.hpp"
#include "spirv/values.hpp"

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

struct Atomic {
  Op op;
  /// After "atomic_" in OpenCL C 1.2, and between that and "_explicit" in 2.0.
  const char *name, *explicit_name;
  bool is_signed = false;
};

constexpr Atomic atomics[] = {
    {OpAtomicLoad, nullptr, "load"},          {OpAtomicStore, nullptr, "store"},
    {OpAtomicExchange, "xchg", "exchange"},   {OpAtomicCompareExchange, "cmpxchg", "compare_exchange_strong"},
    {OpAtomicIIncrement, "inc", "fetch_add"}, {OpAtomicIDecrement, "dec", "fetch_sub"},
    {OpAtomicIAdd, "add", "fetch_add"},       {OpAtomicISub, "sub", "fetch_sub"},
    {OpAtomicSMin, "min", "fetch_min", true}, {OpAtomicUMin, "min", "fetch_min"},
    {OpAtomicSMax, "max", "fetch_max", true}, {OpAtomicUMax, "max", "fetch_max"},
    {OpAtomicAnd, "and", "fetch_and"},        {OpAtomicOr, "or", "fetch_or"},
    {OpAtomicXor, "xor", "fetch_xor"},
};

/// The atomic's pointer, as one to `type`.
Expression object_of(Context& context, const Instruction& atomic, const std::string& type) {
  const Expression pointer = context.value(atomic.id(0));
  const std::string space = context.spelling.address_space(pointer.type);
  if (space != "__global" && space != "__local") refuse("an atomic operation on " + space + " memory");
  return prefix("(volatile " + space + " " + type + "*)", pointer);
}

void write_old_atomic(Context& context, const Instruction& atomic, const Atomic& row) {
  const bool is_wide = context.module.bits(atomic.type) == 64;
  if (is_wide)
    context.program.extensions.insert(row.op >= OpAtomicSMin ? "cl_khr_int64_extended_atomics"
                                                             : "cl_khr_int64_base_atomics");
  std::vector arguments{object_of(context, atomic, context.spelling.value_type(atomic.type, row.is_signed))};
  if (row.op == OpAtomicCompareExchange) {
    arguments.push_back(context.value(atomic.id(5), false));
    arguments.push_back(context.value(atomic.id(4), false));
  } else if (atomic.operands.size() > 3) {
    arguments.push_back(context.value(atomic.id(3), row.is_signed));
  }
  context.define_effect(
      call((is_wide ? "atom_" : "atomic_") + std::string(row.name), arguments).typed(atomic.type, row.is_signed));
}

Expression order_name(const Module& module, Id semantics) {
  using enum spv::MemorySemanticsMask;
  const auto bits = module.constant_bits(semantics).value_or(UINT32_MAX);
  for (const auto& [order, name] : {std::pair{SequentiallyConsistent, "memory_order_seq_cst"},
                                    {AcquireRelease, "memory_order_acq_rel"},
                                    {Release, "memory_order_release"},
                                    {Acquire, "memory_order_acquire"}})
    if ((bits & static_cast<Word>(order)) != 0) return {name};
  return {"memory_order_relaxed"};
}

Expression scope_name(const Module& module, Id scope) {
  switch (scope_of(module, scope)) {
  case spv::Scope::CrossDevice: return {"memory_scope_all_svm_devices"};
  case spv::Scope::Device: return {"memory_scope_device"};
  default: return {"memory_scope_work_group"};
  }
}

void write_explicit_atomic(Context& context, const Instruction& atomic, const Atomic& row) {
  const Module& module = context.module;
  context.program.needs_opencl_c_2 = true;
  const bool compares = row.op == OpAtomicCompareExchange;
  std::optional<Expression> operand;
  if (atomic.operands.size() > 3) operand = context.value(atomic.id(compares ? 4 : 3), row.is_signed);
  const Id type = operand ? operand->type : atomic.type;
  if (module.bits(type) == 64)
    context.program.extensions.insert({"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});

  std::vector arguments{object_of(context, atomic, "atomic_" + context.spelling.value_type(type, row.is_signed))};
  // The call turns the expected value into the one that it found, which is the instruction's result.
  if (compares) arguments.push_back(address_of(context.define_variable(context.value(atomic.id(5), false)).text));
  if (row.op != OpAtomicLoad) arguments.push_back(operand.value_or(Expression{"1"}));
  arguments.push_back(order_name(module, atomic.id(2)));
  if (compares) arguments.push_back(order_name(module, atomic.id(3)));
  arguments.push_back(scope_name(module, atomic.id(1)));
  Expression result = call("atomic_" + std::string(row.explicit_name) + "_explicit", arguments);
  if (compares || row.op == OpAtomicStore)
    context.effect(result.text);
  else
    context.define_effect(std::move(result).typed(type, row.is_signed));
}

void write_float_addition(Context& context, const Instruction& atomic) {
  const std::string type = context.spelling.value_type(atomic.type);
  const FastPath path = context.module.bits(atomic.type) == 64 ? FastPath::ptx_double_add : FastPath::ptx_float_add;
  if (!context.program.target.takes(path)) refuse(name_of(atomic.op));
  context.define_effect(call_vendor(context.program, path, "ptx_add_" + type,
                                    {object_of(context, atomic, type), context.value(atomic.id(3))}));
}

std::string fence_flags(const Module& module, Id semantics) {
  const auto has = [&](spv::MemorySemanticsMask memory) {
    return (module.constant_bits(semantics).value_or(UINT32_MAX) & static_cast<Word>(memory)) != 0;
  };
  if (!has(spv::MemorySemanticsMask::CrossWorkgroupMemory)) return "CLK_LOCAL_MEM_FENCE";
  return has(spv::MemorySemanticsMask::WorkgroupMemory) ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
                                                        : "CLK_GLOBAL_MEM_FENCE";
}

void write_barrier(Context& context, const Instruction& barrier) {
  const spv::Scope scope = scope_of(context.module, barrier.id(0));
  if (scope != spv::Scope::Workgroup && scope != spv::Scope::Subgroup)
    refuse("a barrier that is wider than a work-group");
  // Folding across it would make a CPU driver save an expression's operands instead of its one result.
  context.flush();
  if (scope == spv::Scope::Subgroup && context.program.target.takes(FastPath::ptx_warps))
    return context.effect(call_vendor(context.program, FastPath::ptx_warps, "ptx_warp_barrier").text);
  if (scope == spv::Scope::Subgroup) use_sub_groups(context.program);
  context.effect((scope == spv::Scope::Subgroup ? "sub_group_barrier(" : "barrier(") +
                 fence_flags(context.module, barrier.id(2)) + ")");
}

void write_fence(Context& context, const Instruction& fence) {
  const Module& module = context.module;
  const Expression flags{fence_flags(module, fence.id(1))};
  if (context.program.target.has_orders()) {
    context.program.needs_opencl_c_2 = true;
    context.effect(
        call("atomic_work_item_fence", {flags, order_name(module, fence.id(1)), scope_name(module, fence.id(0))}).text);
  } else if (leaves_work_group(scope_of(module, fence.id(0)))) {
    context.effect(call_vendor(context.program, FastPath::ptx_fences, "ptx_device_fence").text);
  } else {
    context.effect(call("mem_fence", {flags}).text);
  }
}

} // namespace

bool write_synchronization(Context& context, const Instruction& instruction) {
  if (const Atomic* row = find_row(atomics, instruction.op))
    (is_opencl_12_atomic(context.module, instruction) ? write_old_atomic : write_explicit_atomic)(context, instruction,
                                                                                                  *row);
  else if (instruction.op == OpAtomicFAddEXT)
    write_float_addition(context, instruction);
  else if (instruction.op == OpControlBarrier)
    write_barrier(context, instruction);
  else if (instruction.op == OpMemoryBarrier)
    write_fence(context, instruction);
  else
    return false;
  return true;
}

} // namespace spoke::spirv::opencl_c
