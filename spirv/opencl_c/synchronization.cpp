// Atomics, fences and barriers, which adapting has cut down to those of OpenCL 1.2.
#include "spirv/opencl_c/instructions.hpp"
#include "spirv/values.hpp"

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

struct Atomic {
  Op op;
  const char* name;
  bool is_signed = false;
};

constexpr Atomic atomics[] = {
    {OpAtomicExchange, "xchg"},  {OpAtomicCompareExchange, "cmpxchg"},
    {OpAtomicIIncrement, "inc"}, {OpAtomicIDecrement, "dec"},
    {OpAtomicIAdd, "add"},       {OpAtomicISub, "sub"},
    {OpAtomicSMin, "min", true}, {OpAtomicUMin, "min"},
    {OpAtomicSMax, "max", true}, {OpAtomicUMax, "max"},
    {OpAtomicAnd, "and"},        {OpAtomicOr, "or"},
    {OpAtomicXor, "xor"},
};

void write_atomic(Context& context, const Instruction& atomic, const Atomic& row) {
  const bool is_wide = context.module.bits(atomic.type) == 64;
  if (is_wide)
    context.program.extensions.insert(row.op >= OpAtomicSMin ? "cl_khr_int64_extended_atomics"
                                                             : "cl_khr_int64_base_atomics");

  const Expression pointer = context.value(atomic.id(0));
  const std::string space = context.spelling.address_space(pointer.type);
  if (space != "__global" && space != "__local") refuse("an atomic operation on " + space + " memory");
  const std::string type = context.spelling.value_type(atomic.type, row.is_signed);
  std::vector<Expression> arguments{prefix("(volatile " + space + " " + type + "*)", pointer)};
  if (row.op == OpAtomicCompareExchange) {
    arguments.push_back(context.value(atomic.id(5), false));
    arguments.push_back(context.value(atomic.id(4), false));
  } else if (atomic.operands.size() > 3) {
    arguments.push_back(context.value(atomic.id(3), row.is_signed));
  }
  context.define_effect(
      call((is_wide ? "atom_" : "atomic_") + std::string(row.name), arguments).typed(atomic.type, row.is_signed));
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
  if (scope == spv::Scope::Subgroup) use_sub_groups(context.program);
  // Folding across it would make a CPU driver save an expression's operands instead of its one result.
  context.flush();
  context.effect((scope == spv::Scope::Subgroup ? "sub_group_barrier(" : "barrier(") +
                 fence_flags(context.module, barrier.id(2)) + ")");
}

} // namespace

bool write_synchronization(Context& context, const Instruction& instruction) {
  if (const Atomic* row = find_row(atomics, instruction.op))
    write_atomic(context, instruction, *row);
  else if (instruction.op == OpControlBarrier)
    write_barrier(context, instruction);
  else if (instruction.op == OpMemoryBarrier)
    context.effect("mem_fence(" + fence_flags(context.module, instruction.id(1)) + ")");
  else
    return false;
  return true;
}

} // namespace spoke::spirv::opencl_c
