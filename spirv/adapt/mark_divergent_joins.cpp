// Where paths that work-items may take apart meet again, a choice between values that they all share is not itself
// shared. For a driver that can overlook that, one of the values is made to depend on the work-item, in a way that
// never changes it.
#include "spirv/adapt/steps.hpp"
#include "spirv/builder.hpp"
#include "spirv/control_flow.hpp"
#include "spirv/values.hpp"

#include <algorithm>
#include <unordered_set>

namespace spoke::spirv {
namespace {

using enum Op;
using Node = ControlFlow::Node;
using Ids = std::unordered_set<Id>;

/// The driver goes wrong only with further branches on both sides, and plain choices are left for it to optimise.
constexpr std::size_t least_branches = 3;

class Divergence {
public:
  Divergence(const Module& module, const Function& function)
      : module_(module), flow_(function), conditions_(flow_.size()) {
    for (Node node = 0; node < flow_.size(); ++node)
      if (flow_.block(node).instructions.front().op == OpPhi) conditions_[node] = conditions_before(node);
    for (std::size_t known = SIZE_MAX; known != surely_.size() + maybe_.size();) {
      known = surely_.size() + maybe_.size();
      for (Node node = 0; node < flow_.size(); ++node)
        for (const Instruction& instruction : flow_.block(node).instructions) visit(instruction, node);
    }
  }

  bool may_be_overlooked(const Instruction& phi, Id label) const {
    const Node node = flow_.node(label);
    return node != ControlFlow::none && flow_.loop(node) != node && conditions_[node].size() >= least_branches &&
           may_diverge(node) && !surely_.contains(phi.result);
  }

private:
  /// Of the branches between the block and its dominator; for a loop's header, of those that leave the loop.
  std::vector<Id> conditions_before(Node join) const {
    const Node start = flow_.immediate_dominator(join);
    const bool is_header = flow_.loop(join) == join;
    std::vector<Id> conditions;
    std::unordered_set<Node> seen{join};
    for (std::vector<Node> pending = flow_.predecessors(join); !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      if (seen.insert(node).second && node != start)
        pending.insert(pending.end(), flow_.predecessors(node).begin(), flow_.predecessors(node).end());
    }
    for (const Node node : seen) {
      const std::vector<Node>& next = flow_.successors(node);
      const auto stays = [&](Node other) { return flow_.loop_contains(join, other); };
      if (next.size() > 1 && (is_header ? stays(node) && !std::ranges::all_of(next, stays) : node != join))
        conditions.push_back(flow_.block(node).terminator().id(0));
    }
    return conditions;
  }

  bool may_diverge(Node join) const {
    return std::ranges::any_of(conditions_[join], [&](Id condition) { return maybe_.contains(condition); });
  }

  bool reads_own_id(const Instruction& instruction) const {
    using enum spv::BuiltIn;
    const std::optional<spv::BuiltIn> read =
        instruction.op == OpLoad ? module_.builtin_of(instruction.id(0)) : std::nullopt;
    return read == GlobalInvocationId || read == LocalInvocationId || read == GlobalLinearId ||
           read == LocalInvocationIndex || read == SubgroupLocalInvocationId;
  }

  void visit(const Instruction& instruction, Node node) {
    if (!instruction.result) return;
    const auto uses = [&](const Ids& ids) {
      return std::ranges::any_of(instruction.operands,
                                 [&](Operand operand) { return operand.is_id && ids.contains(operand.id()); });
    };
    const bool reads_id = reads_own_id(instruction);
    // The driver puts neighbours along the first dimension in one vector.
    const bool is_other_dimension =
        instruction.op == OpCompositeExtract && ids_.contains(instruction.id(0)) && instruction.word(1) != 0;
    if (reads_id) ids_.insert(instruction.result);
    if (reads_id || is_atomic(instruction.op) ||
        (uses(surely_) && !is_other_dimension && !is_group_operation(instruction.op)))
      surely_.insert(instruction.result);
    if (surely_.contains(instruction.result) || uses(maybe_) || instruction.op == OpVariable ||
        is_group_operation(instruction.op) || (instruction.op == OpPhi && may_diverge(node)))
      maybe_.insert(instruction.result);
  }

  const Module& module_;
  ControlFlow flow_;
  std::vector<std::vector<Id>> conditions_;
  /// The loaded ids; what the driver is sure to take as differing between work-items; and all that may differ.
  Ids ids_, surely_, maybe_;
};

Id make_own(Module& module, Block& block, Id type, Id value) {
  Block added{};
  Builder builder(module);
  builder.move_to(added);
  const auto first_of = [&](spv::BuiltIn builtin) {
    const Id u64 = module.int_type(64);
    return builder.emit(
        OpCompositeExtract, u64,
        {builder.emit(OpLoad, module.vector_type(u64, 3), {module.builtin_variable(builtin)}), Word{0}});
  };
  Id always = builder.emit(OpULessThan, module.bool_type(),
                           {first_of(spv::BuiltIn::LocalInvocationId), first_of(spv::BuiltIn::WorkgroupSize)});
  if (const Word lanes = module.lanes(type); lanes > 1)
    always = builder.emit(OpCompositeConstruct, module.vector_type(module.bool_type(), lanes), Operands(lanes, always));
  const Id own = builder.emit(OpSelect, type, {always, value, module.null(type)});
  block.instructions.insert(block.instructions.end() - 1, added.instructions.begin(), added.instructions.end());
  return own;
}

} // namespace

void mark_divergent_joins(Module& module, const Target& target) {
  if (!target.overlooks_joins) return;
  for (Function& function : module.functions) {
    if (function.blocks.empty()) continue;
    const Divergence divergence(module, function);
    std::unordered_map<Id, Block*> blocks;
    for (Block& block : function.blocks) blocks[block.label] = &block;
    for (Block& block : function.blocks)
      for (std::size_t at = 0; block.instructions[at].op == OpPhi; ++at) {
        Instruction& phi = block.instructions[at];
        const bool can_select = module.is_int(phi.type) || module.is_float(phi.type) || module.is_bool(phi.type) ||
                                module.is_pointer(phi.type);
        if (!can_select || !divergence.may_be_overlooked(phi, block.label)) continue;
        // A choice between zero and zero would be folded away.
        std::size_t chosen = 0;
        while (chosen + 2 < phi.operands.size() &&
               (module.constant_bits(phi.id(chosen)) == 0U || phi.id(chosen) == module.null(phi.type) ||
                phi.id(chosen) == module.undef(phi.type)))
          chosen += 2;
        phi.operands[chosen] = make_own(module, *blocks.at(phi.id(chosen + 1)), phi.type, phi.id(chosen));
      }
  }
}

} // namespace spoke::spirv
