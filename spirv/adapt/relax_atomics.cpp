// Fits the orders and scopes of atomics, fences and barriers to the device.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {
namespace {

using enum Op;
using Semantics = spv::MemorySemanticsMask;
using spv::Scope;

constexpr Word sequential = static_cast<Word>(Semantics::SequentiallyConsistent);
constexpr Word both_ways = static_cast<Word>(Semantics::AcquireRelease) | sequential;
constexpr Word acquires = static_cast<Word>(Semantics::Acquire) | both_ways;
constexpr Word releases = static_cast<Word>(Semantics::Release) | both_ways;
constexpr Word all_memory =
    static_cast<Word>(Semantics::WorkgroupMemory) | static_cast<Word>(Semantics::CrossWorkgroupMemory);

Word semantics_of(const Module& module, Id semantics) {
  return static_cast<Word>(module.constant_bits(semantics).value_or(sequential | all_memory));
}

Id scope_id(Module& module, Scope scope) { return module.u32(static_cast<Word>(scope)); }

Id offered_scope(Module& module, const Target& target, Id scope) {
  const Scope wanted = scope_of(module, scope);
  if (wanted == Scope::CrossDevice && target.system_scope_atomics) return scope_id(module, wanted);
  return scope_id(module, leaves_work_group(wanted) ? Scope::Device : Scope::Workgroup);
}

/// A fence without a choice of order: OpenCL 1.2's mem_fence, in the form that the SPIR-V environment gives it, unless
/// one that reaches further is wanted and offered.
void emit_full_fence(Rewriter& rewriter, const Target& target, Id scope, Word memory) {
  Module& module = rewriter.module();
  const bool is_wide = target.has_orders() || target.takes(FastPath::ptx_fences);
  rewriter.emit_void(OpMemoryBarrier,
                     {is_wide ? offered_scope(module, target, scope) : scope_id(module, Scope::Workgroup),
                      module.u32(sequential | memory)});
}

void emit_relaxed(Rewriter& rewriter, const Target& target, Instruction atomic) {
  Module& module = rewriter.module();
  const Id scope = atomic.id(1);
  const bool compares = atomic.op == OpAtomicCompareExchange;
  const Word order = semantics_of(module, atomic.id(2)) | (compares ? semantics_of(module, atomic.id(3)) : 0);
  const bool fence_before = (order & (atomic.op == OpAtomicLoad ? sequential : releases)) != 0;
  const bool fence_after = (order & (atomic.op == OpAtomicStore ? sequential : acquires)) != 0;
  // In PTX's memory model a volatile access is a relaxed atomic one.
  const bool volatile_is_atomic = target.takes(FastPath::ptx_fences);

  atomic.operands[1] = scope_id(module, Scope::Device);
  atomic.operands[2] = module.u32(0);
  if (compares) atomic.operands[3] = module.u32(0);
  if (atomic.op == OpAtomicLoad && volatile_is_atomic) {
    atomic = {OpLoad, atomic.type, atomic.result, {atomic.id(0), spv::MemoryAccessMask::Volatile}};
  } else if (atomic.op == OpAtomicStore && volatile_is_atomic) {
    atomic = {OpStore, {}, {}, {atomic.id(0), atomic.id(3), spv::MemoryAccessMask::Volatile}};
  } else if (atomic.op == OpAtomicLoad) {
    atomic.op = OpAtomicIAdd;
    atomic.operands.emplace_back(module.constant(atomic.type, 0));
  } else if (atomic.op == OpAtomicStore) {
    atomic = {OpAtomicExchange, rewriter.type_of(atomic.id(3)), module.new_id(), atomic.operands};
  }
  atomic.line = rewriter.line;
  if (fence_before) emit_full_fence(rewriter, target, scope, all_memory);
  rewriter.block().instructions.push_back(std::move(atomic));
  if (fence_after) emit_full_fence(rewriter, target, scope, all_memory);
}

void emit_fence(Rewriter& rewriter, const Target& target, const Instruction& fence) {
  Module& module = rewriter.module();
  if (is_relaxed(module, fence.id(1)) || scope_of(module, fence.id(0)) == Scope::Invocation) return;
  const Word semantics = semantics_of(module, fence.id(1));
  if (target.has_orders())
    rewriter.emit_void(OpMemoryBarrier, {offered_scope(module, target, fence.id(0)), module.u32(semantics)});
  else
    emit_full_fence(rewriter, target, fence.id(0), (semantics & all_memory) != 0 ? semantics & all_memory : all_memory);
}

void emit_barrier(Rewriter& rewriter, const Target& target, const Instruction& barrier) {
  Module& module = rewriter.module();
  const Word semantics = semantics_of(module, barrier.id(2));
  // In source, a barrier orders memory for its own group, and fences around it do the rest.
  const bool takes_scope = target.takes_spirv() && target.has_orders();
  const bool adds_fences = !takes_scope && leaves_work_group(scope_of(module, barrier.id(1))) &&
                           (target.has_orders() || target.takes(FastPath::ptx_fences));
  Id memory = takes_scope ? offered_scope(module, target, barrier.id(1)) : scope_id(module, Scope::Workgroup);
  if (scope_of(module, barrier.id(0)) == Scope::Subgroup && scope_of(module, barrier.id(1)) == Scope::Subgroup)
    memory = barrier.id(1);
  if (adds_fences) emit_full_fence(rewriter, target, barrier.id(1), all_memory);
  rewriter.emit_void(OpControlBarrier, {barrier.id(0), memory,
                                        module.u32(takes_scope ? semantics : sequential | (semantics & all_memory))});
  if (adds_fences) emit_full_fence(rewriter, target, barrier.id(1), all_memory);
}

void emit_atomic(Rewriter& rewriter, const Target& target, Instruction atomic) {
  Module& module = rewriter.module();
  if (atomic.op == OpAtomicCompareExchangeWeak) atomic.op = OpAtomicCompareExchange;
  // OpenCL C's atomic_long needs both 64-bit extensions, and a vendor's float instruction takes no order.
  const Id type = module.pointee(rewriter.type_of(atomic.id(0)));
  const bool has_source_form = module.is_int(type) && (module.bits(type) == 32 || target.int64_extended_atomics);
  if (!target.has_orders() || !(target.takes_spirv() || has_source_form))
    return emit_relaxed(rewriter, target, std::move(atomic));
  atomic.operands[1] = offered_scope(module, target, atomic.id(1));
  rewriter.block().instructions.push_back(std::move(atomic));
}

} // namespace

void relax_atomics(Module& module, const Target& target) {
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == OpMemoryBarrier)
      emit_fence(rewriter, target, instruction);
    else if (instruction.op == OpControlBarrier)
      emit_barrier(rewriter, target, instruction);
    else if (is_atomic(instruction.op))
      emit_atomic(rewriter, target, instruction);
    else
      return false;
    return true;
  });
}

} // namespace spoke::spirv
