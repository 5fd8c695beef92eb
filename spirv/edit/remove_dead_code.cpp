// Marks all that entry points and exports need, and sweeps the rest.
#include "spirv/edit/remove_dead_code.hpp"

#include "spirv/values.hpp"

namespace spoke::spirv {
namespace {

class Liveness {
public:
  explicit Liveness(const Module& module) : module_(module), live_(module.bound()), definitions_(module.bound()) {
    for (const Instruction& global : module.globals()) definitions_.at(global.result.value) = &global;
    for (const EntryPoint& entry : module.entry_points) mark(entry.function);
    for (const auto& [id, list] : module.decorations)
      if (const auto linkage = module.linkage(id); linkage && linkage->type == spv::LinkageType::Export) mark(id);
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      if (const Instruction* definition = definitions_[id.value])
        mark_uses(*definition);
      else if (const Function* function = module.find_function(id))
        mark_effects(*function);
    }
  }

  bool has(Id id) const { return live_.at(id.value); }

private:
  void mark(Id id) {
    if (!id || has(id)) return;
    live_[id.value] = true;
    pending_.push_back(id);
  }

  void mark_uses(const Instruction& instruction) {
    mark(instruction.type);
    mark(instruction.line.file);
    for (const Operand& operand : instruction.operands)
      if (operand.is_id) mark(operand.id());
  }

  void mark_effects(const Function& function) {
    mark(function.type);
    for (const Instruction& parameter : function.parameters) mark(parameter.result);
    const ValueTypes types(module_, function);
    for (const Block& block : function.blocks) {
      mark(block.label);
      for (const Instruction& instruction : block.instructions) {
        if (!instruction.result) {
          mark_uses(instruction);
          continue;
        }
        definitions_.at(instruction.result.value) = &instruction;
        const Op op = instruction.op;
        const bool removable = op == Op::OpPhi || op == Op::OpVariable ||
                               (op == Op::OpLoad && !is_volatile(instruction)) || is_pure(instruction, module_, types);
        if (!removable) mark(instruction.result);
      }
    }
  }

  const Module& module_;
  std::vector<bool> live_;
  std::vector<const Instruction*> definitions_;
  std::vector<Id> pending_;
};

} // namespace

void remove_dead_code(Module& module) {
  const Liveness live(module);
  const auto is_dead = [&](const Instruction& instruction) {
    if (instruction.op == Op::OpTypeForwardPointer) return !live.has(instruction.id(0));
    return instruction.result && !live.has(instruction.result);
  };
  module.functions.remove_if([&](const Function& function) { return !live.has(function.id); });
  for (Function& function : module.functions)
    for (Block& block : function.blocks) std::erase_if(block.instructions, is_dead);
  std::erase_if(module.names, [&](const auto& entry) { return !live.has(entry.first); });
  std::erase_if(module.decorations, [&](const auto& entry) { return !live.has(entry.first); });
  module.edit_globals([&](std::deque<Instruction>& globals) { std::erase_if(globals, is_dead); });
}

} // namespace spoke::spirv
