// Loads on the edges into a loop, and stores on those out of it.
#include "spirv/tune/keep_in_registers.hpp"

#include "spirv/builder.hpp"
#include "spirv/control_flow.hpp"
#include "spirv/tune/definitions.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using Node = ControlFlow::Node;

struct Promotion {
  Id address, type;
  std::set<Id> blocks;
  std::vector<std::pair<Id, Id>> entries, exits;
};

bool is_access(const Instruction& instruction) { return instruction.op == Op::OpLoad || instruction.op == Op::OpStore; }

/// An address that is fixed before the loop, is stored to on every way out, and is the only one of its argument there.
std::optional<Promotion> find_promotion(const Module& module, const Function& function, const ControlFlow& flow,
                                        Node header) {
  const Definitions definitions(module, function);
  const ValueTypes types(module, function);
  Promotion promotion;
  std::set<Id> defined_inside;
  std::map<Id, std::set<Id>> addresses_by_origin;
  std::vector<std::pair<Node, Id>> stores;
  for (Node node = header; node < flow.size(); ++node) {
    if (!flow.loop_contains(header, node)) continue;
    promotion.blocks.insert(flow.block(node).label);
    for (const Node next : flow.successors(node))
      if (!flow.loop_contains(header, next))
        promotion.exits.emplace_back(flow.block(node).label, flow.block(next).label);
    for (const Instruction& instruction : flow.block(node).instructions) {
      defined_inside.insert(instruction.result);
      if (!is_access(instruction) || !module.is_global_pointer(types.of(instruction.id(0)))) continue;
      for (const Id origin : definitions.origins_of(instruction.id(0)))
        addresses_by_origin[origin].insert(instruction.id(0));
      if (instruction.op == Op::OpStore) stores.emplace_back(node, instruction.id(0));
    }
  }
  for (const Node from : flow.predecessors(header))
    if (!flow.loop_contains(header, from))
      promotion.entries.emplace_back(flow.block(from).label, flow.block(header).label);

  for (const auto& store : stores) {
    promotion.address = store.second;
    promotion.type = module.pointee(types.of(store.second));
    const auto is_alone = [&](Id origin) { return addresses_by_origin[origin].size() == 1; };
    const auto is_passed = [&](const auto& exit) { return flow.dominates(store.first, flow.node(exit.first)); };
    if (!defined_inside.contains(store.second) && !promotion.exits.empty() &&
        std::ranges::all_of(definitions.origins_of(store.second), is_alone) &&
        std::ranges::all_of(promotion.exits, is_passed))
      return promotion;
  }
  return std::nullopt;
}

void copy_on_edge(Module& module, Function& function, std::pair<Id, Id> edge, Id type, Id from, Id to) {
  const auto source = std::ranges::find(function.blocks, edge.first, &Block::label);
  Block& between = *function.blocks.insert(std::next(source), Block{module.new_id()});
  std::ranges::replace(source->terminator().operands, Operand(edge.second), Operand(between.label));
  rename_predecessor(*std::ranges::find(function.blocks, edge.second, &Block::label), edge.first, between.label);
  Builder code(module, between);
  code.emit_void(Op::OpStore, {to, code.emit(Op::OpLoad, type, {from})});
  code.branch(edge.second);
}

void promote(Module& module, Function& function, const Promotion& promotion) {
  const Id variable = add_local_variable(module, function, promotion.type);
  for (Block& block : function.blocks)
    for (Instruction& instruction : block.instructions)
      if (promotion.blocks.contains(block.label) && is_access(instruction) && instruction.id(0) == promotion.address)
        instruction.operands[0] = variable;
  for (const auto& edge : promotion.entries)
    copy_on_edge(module, function, edge, promotion.type, promotion.address, variable);
  for (const auto& edge : promotion.exits)
    copy_on_edge(module, function, edge, promotion.type, variable, promotion.address);
}

} // namespace

void keep_in_registers(Module& module) {
  constexpr int most_promotions = 16;
  Function& function = kernel_of(module);
  for (int count = 0; count < most_promotions; ++count) {
    const ControlFlow flow(function);
    std::optional<Promotion> promotion;
    for (Node node = 0; node < flow.size() && !promotion; ++node)
      if (flow.loop(node) == node) promotion = find_promotion(module, function, flow, node);
    if (!promotion) return;
    promote(module, function, *promotion);
  }
}

} // namespace spoke::spirv
