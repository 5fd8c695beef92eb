// Passes a work-item's ids through volatile memory in a kernel with many barriers.
//
// After a barrier the driver computes again whatever it can from the ids. Judging by its crashes, it notes its copies
// in a table, by barrier and by join of paths from different ones, and uses freed memory if that grows at a join.
// It cannot compute a volatile value again. Nor can its vectoriser follow one, so other kernels are left alone.
#include "spirv/adapt/steps.hpp"
#include "spirv/control_flow.hpp"
#include "spirv/edit/rewrite.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;
using Node = ControlFlow::Node;

/// The table first grows at 48 entries. The driver's own optimiser may add a few barriers and joins.
constexpr std::size_t most_entries = 40;

std::size_t barriers_in(const Module& module, const Block& block) {
  std::size_t count = 0;
  for (const Instruction& instruction : block.instructions)
    if ((instruction.op == OpControlBarrier || is_group_operation(instruction.op)) &&
        scope_of(module, instruction.id(0)) != spv::Scope::Subgroup)
      count += instruction.op == OpControlBarrier ? 1 : 2;
  return count;
}

/// The iterated dominance frontier.
std::set<Node> joins_after(const ControlFlow& flow, std::vector<Node> pending) {
  std::vector<std::vector<Node>> frontiers(flow.size());
  for (Node join = 0; join < flow.size(); ++join)
    for (Node before : flow.predecessors(join))
      for (; before != flow.immediate_dominator(join); before = flow.immediate_dominator(before))
        frontiers[before].push_back(join);
  std::set<Node> joins;
  for (std::size_t i = 0; i < pending.size(); ++i)
    for (const Node join : frontiers[pending[i]])
      if (joins.insert(join).second) pending.push_back(join);
  return joins;
}

bool has_many_barriers(const Module& module, const Function& function) {
  const ControlFlow flow(function);
  std::size_t entries = 0;
  std::vector<Node> with_barriers;
  for (Node node = 0; node < flow.size(); ++node) {
    const std::size_t barriers = barriers_in(module, flow.block(node));
    if (barriers != 0) with_barriers.push_back(node);
    entries += barriers;
  }
  const std::set<Node> joins = joins_after(flow, std::move(with_barriers));
  // The driver tests a loop's condition before it as well, which makes a second join.
  for (const Node join : joins) entries += flow.loop(join) == join ? 2 : 1;
  return !joins.empty() && entries > most_entries;
}

bool differs_within_group(spv::BuiltIn builtin) {
  using enum spv::BuiltIn;
  return std::ranges::count(std::array{GlobalInvocationId, LocalInvocationId, GlobalLinearId, LocalInvocationIndex,
                                       SubgroupId, SubgroupLocalInvocationId},
                            builtin) != 0;
}

} // namespace

void hide_ids(Module& module, const Target& target) {
  if (!target.overflows_on_many_barriers) return;
  for (Function& function : module.functions) {
    if (function.blocks.empty() || !has_many_barriers(module, function)) continue;
    Rewriter::run(module, function, [&](Rewriter& rewriter, const Instruction& load) {
      const auto builtin = load.op == OpLoad ? module.builtin_of(load.id(0)) : std::nullopt;
      if (!builtin || !differs_within_group(*builtin)) return false;
      const Id place = rewriter.add_variable(load.type);
      rewriter.emit_void(OpStore,
                         {place, rewriter.emit(OpLoad, load.type, {load.id(0)}), spv::MemoryAccessMask::Volatile});
      rewriter.emit(OpLoad, load.type, {place, spv::MemoryAccessMask::Volatile}, load.result);
      return true;
    });
  }
}

} // namespace spoke::spirv
