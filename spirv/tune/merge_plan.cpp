// A data-flow analysis of which values differ among neighbouring work-items.
#include "spirv/tune/merge_plan.hpp"

#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using Node = ControlFlow::Node;

/// Finding regions takes cubic time at worst, and a larger kernel has no registers to spare.
constexpr std::size_t most_blocks = 256;

bool is_per_dimension(spv::BuiltIn builtin) {
  using enum spv::BuiltIn;
  return builtin == GlobalInvocationId || builtin == LocalInvocationId || builtin == WorkgroupId ||
         builtin == WorkgroupSize || builtin == NumWorkgroups || builtin == GlobalSize || builtin == GlobalOffset;
}

const char* obstacle_in(const Module& module, const Definitions& definitions, const Instruction& instruction) {
  const Op op = instruction.op;
  if (is_atomic(op) || op == Op::OpMemoryBarrier ||
      ((op == Op::OpLoad || op == Op::OpStore) && is_volatile(instruction)))
    return "has atomics, fences or volatile accesses";
  if (is_group_operation(op) ||
      (op == Op::OpControlBarrier && scope_of(module, instruction.id(0)) != spv::Scope::Workgroup))
    return "has group operations";
  if (op == Op::OpFunctionCall || op == Op::OpSwitch) return "has calls or switches";
  if (const auto builtin = definitions.loaded_builtin(instruction.result); builtin && !is_per_dimension(*builtin))
    return "uses sub-groups";
  for (const Operand& operand : instruction.operands)
    if (operand.is_id && op != Op::OpCompositeExtract && definitions.loaded_builtin(operand.id()))
      return "picks a dimension at run time";
  return nullptr;
}

} // namespace

MergePlan::MergePlan(const LinkedKernel& kernel, const MergeFactors& factors)
    : flow(kernel_of(kernel.module)), definitions(kernel.module, kernel_of(kernel.module)) {
  const Function& function = kernel_of(kernel.module);
  if (flow.size() > most_blocks) obstacle = "is too large";
  if (kernel.manifest.required_group_size[0] != 0 || kernel.manifest.required_sub_group_size != 0)
    obstacle = "requires a work-group or sub-group size";
  for (unsigned d = 0; d < 3; ++d) all |= factors[d] > 1 ? 1U << d : 0;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (obstacle == nullptr) obstacle = obstacle_in(kernel.module, definitions, instruction);
      if (instruction.op == Op::OpVariable) variations_[instruction.result] = all;
      if (const auto read = definitions.builtin_read(instruction.result))
        if (read->builtin == spv::BuiltIn::GlobalInvocationId || read->builtin == spv::BuiltIn::LocalInvocationId)
          variations_[instruction.result] = all & 1U << read->dimension;
    }
  }
  if (obstacle != nullptr) return;
  find_effects(kernel.module, function);
  // A region makes the values at its join vary, which may make more branches do so.
  for (bool changed = true; changed && obstacle == nullptr;) changed = propagate(function) || settle_branches();

  for (Node node = 0; node < flow.size(); ++node)
    for (const Instruction& instruction : flow.block(node).instructions)
      shares_loads |= instruction.op == Op::OpLoad && flow.loop(node) != ControlFlow::none &&
                      !in_region.contains(node) && variation(instruction) != all;
}

Variation MergePlan::variation(Id value) const {
  const auto found = variations_.find(value);
  return found == variations_.end() ? 0 : found->second;
}

Variation MergePlan::variation(const Instruction& instruction) const {
  Variation found = variation(instruction.result);
  for (const Operand& operand : instruction.operands)
    if (operand.is_id) found |= variation(operand.id());
  return found;
}

bool MergePlan::propagate(const Function& function) {
  bool changed = false;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      const Variation found = variation(instruction);
      if (!instruction.result || found == variation(instruction.result)) continue;
      variations_[instruction.result] = found;
      changed = true;
    }
  }
  return changed;
}

void MergePlan::find_effects(const Module& module, const Function& function) {
  const ValueTypes types(module, function);
  has_barrier_.resize(flow.size());
  follows_effect_.resize(flow.size());
  std::vector<Node> pending;
  for (Node node = 0; node < flow.size(); ++node) {
    for (const Instruction& instruction : flow.block(node).instructions) {
      const Op op = instruction.op;
      if (op == Op::OpControlBarrier) has_barrier_[node] = true;
      if (op == Op::OpLoad || op == Op::OpPhi || is_pure(instruction, module, types)) continue;
      for (const Operand& operand : std::span(instruction.operands).subspan(op == Op::OpExtInst ? 2 : 0))
        if (operand.is_id && flow.node(operand.id()) == ControlFlow::none &&
            module.is_pointer(types.of(operand.id())) &&
            module.storage(types.of(operand.id())) != spv::StorageClass::Function)
          pending.push_back(node);
    }
  }
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    if (follows_effect_[node]) continue;
    follows_effect_[node] = true;
    pending.insert(pending.end(), flow.successors(node).begin(), flow.successors(node).end());
  }
}

std::optional<MergePlan::Region> MergePlan::region_after(Node branch) const {
  for (Node join = branch + 1; join < flow.size(); ++join) {
    std::set<Node> inside;
    bool is_closed = true, meets = false;
    for (std::vector<Node> pending = flow.successors(branch); is_closed && !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      meets |= node == join;
      if (node == join || !inside.insert(node).second) continue;
      is_closed = node != branch && flow.dominates(branch, node) && !has_barrier_[node] &&
                  flow.block(node).terminator().op != Op::OpReturn;
      pending.insert(pending.end(), flow.successors(node).begin(), flow.successors(node).end());
    }
    if (!is_closed || !meets) continue;
    // Each work-item has its own copy, so only the branch may lead in, and only the join's phis take values out.
    const auto is_entered_well = [&](Node node) {
      return !flow.dominates(node, join) && std::ranges::all_of(flow.predecessors(node), [&](Node from) {
        return from == branch || inside.contains(from);
      });
    };
    if (std::ranges::all_of(inside, is_entered_well)) return Region{{inside.begin(), inside.end()}, join};
  }
  return std::nullopt;
}

bool MergePlan::settle_branches() {
  const bool has_barriers = std::ranges::count(has_barrier_, true) != 0;
  for (Node node = 0; node < flow.size(); ++node) {
    if (in_region.contains(node) || regions.contains(node) || variation(flow.block(node).terminator()) == 0) continue;
    const bool can_restart = !has_barriers && !follows_effect_[node];
    // Neighbours nearly always agree on a guard, and then share the work behind it.
    if (can_restart && flow.loop(node) == ControlFlow::none) continue;
    std::optional<Region> region = region_after(node);
    if (!region && can_restart) continue;
    // A loop that work-items leave at different times may lie within the region of an earlier branch.
    Node head = node;
    while (!region && head != 0) {
      head = flow.immediate_dominator(head);
      if (flow.successors(head).size() > 1) region = region_after(head);
      if (region && std::ranges::count(region->blocks, node) == 0) region.reset();
    }
    if (!region) {
      obstacle = "has a loop or an early return on which work-items differ";
      return false;
    }
    for (const Node inner : region->blocks) {
      in_region.insert(inner);
      regions.erase(inner);
      for (const Instruction& instruction : flow.block(inner).instructions)
        if (instruction.result) variations_[instruction.result] = all;
    }
    for (const Instruction& phi : flow.block(region->join).instructions)
      if (phi.op == Op::OpPhi) variations_[phi.result] = all;
    regions.emplace(head, std::move(*region));
    return true;
  }
  return false;
}

} // namespace spoke::spirv
