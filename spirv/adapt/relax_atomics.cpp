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
  return scope_id(module, wanted == Scope::Device || wanted == Scope::CrossDevice ? Scope::Device : Scope::Workgroup);
}

/// OpenCL 1.2's mem_fence, in the form that the SPIR-V environment gives it.
void emit_old_fence(Rewriter& rewriter, Word memory) {
  Module& module = rewriter.module();
  rewriter.emit_void(OpMemoryBarrier, {scope_id(module, Scope::Workgroup), module.u32(sequential | memory)});
}

void emit_relaxed(Rewriter& rewriter, Instruction atomic) {
  Module& module = rewriter.module();
  const bool compares = atomic.op == OpAtomicCompareExchange;
  const Word order = semantics_of(module, atomic.id(2)) | (compares ? semantics_of(module, atomic.id(3)) : 0);
  const bool fence_before = (order & (atomic.op == OpAtomicLoad ? sequential : releases)) != 0;
  const bool fence_after = (order & (atomic.op == OpAtomicStore ? sequential : acquires)) != 0;

  atomic.operands[1] = scope_id(module, Scope::Device);
  atomic.operands[2] = module.u32(0);
  if (compares) atomic.operands[3] = module.u32(0);
  if (atomic.op == OpAtomicLoad) {
    atomic.op = OpAtomicIAdd;
    atomic.operands.emplace_back(module.constant(atomic.type, 0));
  } else if (atomic.op == OpAtomicStore) {
    atomic = {OpAtomicExchange, rewriter.type_of(atomic.id(3)), module.new_id(), atomic.operands};
  }
  if (fence_before) emit_old_fence(rewriter, all_memory);
  rewriter.emit(atomic.op, atomic.type, atomic.operands, atomic.result);
  if (fence_after) emit_old_fence(rewriter, all_memory);
}

bool rewrite(Rewriter& rewriter, const Instruction& original, const Target& target) {
  const bool has_orders = target.takes_spirv() && target.ordered_atomics;
  Module& module = rewriter.module();
  if (original.op == OpMemoryBarrier) {
    const Word semantics = semantics_of(module, original.id(1));
    if ((semantics & (acquires | releases)) == 0 || scope_of(module, original.id(0)) == Scope::Invocation) return true;
    if (has_orders)
      rewriter.emit_void(OpMemoryBarrier, {offered_scope(module, target, original.id(0)), module.u32(semantics)});
    else
      emit_old_fence(rewriter, (semantics & all_memory) != 0 ? semantics & all_memory : all_memory);
    return true;
  }
  if (original.op == OpControlBarrier) {
    const Word semantics = semantics_of(module, original.id(2));
    Id memory = has_orders ? offered_scope(module, target, original.id(1)) : scope_id(module, Scope::Workgroup);
    if (scope_of(module, original.id(0)) == Scope::Subgroup && scope_of(module, original.id(1)) == Scope::Subgroup)
      memory = original.id(1);
    rewriter.emit_void(OpControlBarrier, {original.id(0), memory,
                                          module.u32(has_orders ? semantics : sequential | (semantics & all_memory))});
    return true;
  }
  if (!is_atomic(original.op)) return false;
  Instruction atomic = original;
  if (atomic.op == OpAtomicCompareExchangeWeak) atomic.op = OpAtomicCompareExchange;
  if (has_orders) {
    atomic.operands[1] = offered_scope(module, target, atomic.id(1));
    rewriter.block().instructions.push_back(std::move(atomic));
  } else {
    emit_relaxed(rewriter, std::move(atomic));
  }
  return true;
}

} // namespace

void relax_atomics(Module& module, const Target& target) {
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    return rewrite(rewriter, instruction, target);
  });
}

} // namespace spoke::spirv
