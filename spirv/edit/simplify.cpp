// Simplifies each function's graph.
#include "spirv/edit/simplify.hpp"

#include "spirv/control_flow.hpp"
#include "spirv/edit/fold_comparisons.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

/// Run-time behaviour is undefined on an edge to OpUnreachable, and to a driver it would look like an early exit.
void resolve_branches(const Module& module, Function& function) {
  std::set<Id> dead_ends;
  for (const Block& block : function.blocks)
    if (block.instructions.front().op == Op::OpUnreachable) dead_ends.insert(block.label);
  for (Block& block : function.blocks) {
    Instruction& branch = block.terminator();
    if (branch.op != Op::OpBranchConditional && branch.op != Op::OpSwitch) continue;
    std::vector<Id> targets = block.successors();
    std::erase_if(targets, [&](Id target) { return dead_ends.contains(target); });
    if (const auto known = module.constant_bits(branch.id(0)); known && branch.op == Op::OpBranchConditional)
      targets = {branch.id(*known != 0 ? 1 : 2)};
    if (targets.size() == 1)
      branch = {Op::OpBranch, {}, {}, {targets.front()}, branch.line};
    else if (!targets.empty() && dead_ends.contains(branch.id(1)))
      branch.operands[1] = targets.back();
  }
}

void drop_unreachable_blocks(Function& function) {
  const ControlFlow flow(function);
  function.blocks.remove_if([&](const Block& block) { return flow.node(block.label) == ControlFlow::none; });
  function.blocks.sort([&](const Block& a, const Block& b) { return flow.node(a.label) < flow.node(b.label); });
  for (Block& block : function.blocks) {
    std::set<ControlFlow::Node> predecessors;
    for (Instruction& phi : block.instructions) {
      if (phi.op != Op::OpPhi) break;
      const auto& all = flow.predecessors(flow.node(block.label));
      predecessors.insert(all.begin(), all.end());
      Operands kept;
      for (std::size_t i = 0; i + 1 < phi.operands.size(); i += 2)
        if (predecessors.erase(flow.node(phi.id(i + 1))) != 0) kept.insert(kept.end(), {phi.id(i), phi.id(i + 1)});
      phi.operands = std::move(kept);
    }
  }
}

/// The value that an instruction merely passes on, if any.
Id copied_value(const Instruction& instruction) {
  if (instruction.op == Op::OpCopyObject) return instruction.id(0);
  if (instruction.op != Op::OpPhi) return {};
  Id only;
  for (std::size_t i = 0; i < instruction.operands.size(); i += 2) {
    if (instruction.id(i) == instruction.result) continue;
    if (only && only != instruction.id(i)) return {};
    only = instruction.id(i);
  }
  return only;
}

/// Returns whether there were any.
bool forward_copies(Function& function) {
  IdMap replacements;
  for (Block& block : function.blocks) {
    std::erase_if(block.instructions, [&](const Instruction& instruction) {
      const Id value = copied_value(instruction);
      if (value) replacements[instruction.result] = value;
      return static_cast<bool>(value);
    });
  }
  replace_uses(function, replacements);
  return !replacements.empty();
}

void join_chains(Function& function) {
  std::unordered_map<Id, std::list<Block>::iterator> blocks;
  std::unordered_map<Id, int> entries;
  for (auto block = function.blocks.begin(); block != function.blocks.end(); ++block) {
    blocks[block->label] = block;
    for (const Id successor : block->successors()) ++entries[successor];
  }
  for (Block& block : function.blocks) {
    while (block.terminator().op == Op::OpBranch && entries[block.terminator().id(0)] == 1) {
      const auto next = blocks.at(block.terminator().id(0));
      block.instructions.pop_back();
      std::ranges::move(next->instructions, std::back_inserter(block.instructions));
      for (const Id successor : block.successors()) rename_predecessor(*blocks.at(successor), next->label, block.label);
      function.blocks.erase(next);
    }
  }
}

} // namespace

void simplify(Module& module) {
  for (Function& function : module.functions) {
    if (function.blocks.empty()) continue;
    for (bool changed = true; changed;) {
      resolve_branches(module, function);
      drop_unreachable_blocks(function);
      // This leaves no phi in a block with one predecessor, which joining relies on.
      changed = forward_copies(function);
      changed |= fold_comparisons(module, function);
    }
    join_chains(function);
  }
}

} // namespace spoke::spirv
