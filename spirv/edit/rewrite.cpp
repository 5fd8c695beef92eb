// Runs a rule over a function and keeps its phis right when blocks are split.
#include "spirv/edit/rewrite.hpp"

#include <utility>

namespace spoke::spirv {

void Rewriter::run(Module& module, Function& function, const Rule& rule) {
  Rewriter rewriter(module, function);
  std::unordered_map<Id, Block*> originals;
  for (Block& block : function.blocks) originals[block.label] = &block;

  for (auto block = function.blocks.begin(); block != function.blocks.end(); block = rewriter.next_original_) {
    rewriter.next_original_ = std::next(block);
    rewriter.move_to(*block);
    for (Instruction& instruction : std::exchange(block->instructions, {})) {
      rewriter.line = instruction.line;
      if (instruction.op == Op::OpPhi || !rule(rewriter, instruction))
        rewriter.block().instructions.push_back(std::move(instruction));
    }
    if (rewriter.block().label == block->label) continue;
    for (const Id successor : rewriter.block().successors())
      rename_predecessor(*originals.at(successor), block->label, rewriter.block().label);
  }
}

void Rewriter::run(Module& module, const Rule& rule) {
  for (Function& function : module.functions) run(module, function, rule);
}

Block& Rewriter::add_block(Id label) {
  return *function_.blocks.insert(next_original_, Block{label ? label : module().new_id()});
}

} // namespace spoke::spirv
