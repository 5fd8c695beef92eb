// The most that OpenCL 1.2 can do for work-groups that pass data to each other.
//
// Its fence orders memory only for the work-item's own group, and a GPU may go on serving plain loads from a cache
// that other groups do not see. Volatile accesses go past that cache.
#include "spirv/adapt/steps.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;

bool orders_across_groups(const Module& module, const Instruction& instruction) {
  if (instruction.op != OpMemoryBarrier && instruction.op != OpControlBarrier && !is_atomic(instruction.op))
    return false;
  const std::size_t scope = instruction.op == OpMemoryBarrier ? 0 : 1;
  return leaves_work_group(scope_of(module, instruction.id(scope))) && !is_relaxed(module, instruction.id(scope + 1));
}

void make_volatile(Instruction& access) {
  constexpr auto bit = static_cast<Word>(spv::MemoryAccessMask::Volatile);
  const auto mask = std::ranges::find(access.operands, false, &Operand::is_id);
  if (mask == access.operands.end())
    access.operands.emplace_back(bit);
  else
    mask->word |= bit;
}

} // namespace

void expose_accesses(Module& module, const Target& target) {
  if (target.has_orders() || target.takes(FastPath::ptx_fences)) return;
  for (Function& function : module.functions) {
    const auto orders = [&](const Instruction& instruction) { return orders_across_groups(module, instruction); };
    if (std::ranges::none_of(function.blocks,
                             [&](const Block& block) { return std::ranges::any_of(block.instructions, orders); }))
      continue;
    const ValueTypes types(module, function);
    const auto is_global = [&](Id pointer) {
      return module.storage(types.of(pointer)) == spv::StorageClass::CrossWorkgroup;
    };
    for (Block& block : function.blocks) {
      for (Instruction& access : block.instructions) {
        const bool copies = access.op == OpCopyMemory || access.op == OpCopyMemorySized;
        if (!copies && access.op != OpLoad && access.op != OpStore) continue;
        if (is_global(access.id(0)) || (copies && is_global(access.id(1)))) make_volatile(access);
      }
    }
  }
}

} // namespace spoke::spirv
