// Stores each value that is used outside its loop, and loads it again where it is used. The place is indexed by the
// global offset, which is always zero, so that the driver cannot turn it back into a register.
#include "spirv/adapt/steps.hpp"
#include "spirv/builder.hpp"
#include "spirv/control_flow.hpp"
#include "spirv/values.hpp"

#include <algorithm>
#include <utility>

namespace spoke::spirv {
namespace {

using enum Op;
using Node = ControlFlow::Node;

/// A phi's operands are read on its edges, so each edge out of a loop gets a block to load them in.
void split_exits(Module& module, Function& function) {
  const ControlFlow flow(function);
  std::unordered_map<Id, Block*> blocks;
  for (Block& block : function.blocks) blocks[block.label] = &block;
  for (auto from = function.blocks.begin(); from != function.blocks.end(); ++from) {
    const Node node = flow.node(from->label);
    if (node == ControlFlow::none || flow.loop(node) == ControlFlow::none) continue;
    for (const Id to : from->successors()) {
      if (flow.loop_contains(flow.loop(node), flow.node(to)) || blocks[to]->instructions.front().op != OpPhi) continue;
      const Id edge = module.new_id();
      function.blocks.insert(std::next(from), Block{edge, {{OpBranch, {}, {}, {to}}}});
      remap(from->terminator(), {{to, edge}});
      rename_predecessor(*blocks[to], from->label, edge);
    }
  }
}

class Storer {
public:
  Storer(Module& module, Function& function)
      : module_(module), function_(function), flow_(function), types_(module, function), builder_(module) {
    for (Node node = 0; node < flow_.size(); ++node)
      for (const Instruction& instruction : flow_.block(node).instructions)
        if (instruction.result && flow_.loop(node) != ControlFlow::none) loops_[instruction.result] = flow_.loop(node);
  }

  void run() {
    for (Block& block : function_.blocks) blocks_[block.label] = &block;
    for (Block& block : function_.blocks) load_before_uses(block);
    if (places_.empty()) return;
    for (Block& block : function_.blocks) store_after_definitions(block);
    declare_places();
  }

private:
  /// Memory holds no bool.
  Id stored_type(Id type) {
    if (!module_.is_bool(type)) return type;
    const Id word = module_.int_type(32);
    return module_.lanes(type) == 1 ? word : module_.vector_type(word, module_.lanes(type));
  }

  void load_if_outside(Operand& use, Node node) {
    const auto loop = use.is_id ? loops_.find(use.id()) : loops_.end();
    if (loop == loops_.end() || flow_.loop_contains(loop->second, node)) return;
    Id& place = places_[use.id()];
    if (!place) place = module_.new_id();
    const Id type = types_.of(use.id()), stored = stored_type(type);
    const Id loaded = builder_.emit(OpLoad, stored, {place});
    use = stored == type ? loaded : builder_.emit(OpINotEqual, type, {loaded, module_.null(stored)});
  }

  void load_before_uses(Block& block) {
    const Node node = flow_.node(block.label);
    if (node == ControlFlow::none) return;
    const std::vector<Id> successors = block.successors();
    Block rebuilt{block.label};
    builder_.move_to(rebuilt);
    for (Instruction instruction : block.instructions) {
      if (instruction.op != OpPhi)
        for (Operand& use : instruction.operands) load_if_outside(use, node);
      rebuilt.instructions.push_back(std::move(instruction));
    }
    block.instructions = std::move(rebuilt.instructions);

    Block for_phis{};
    builder_.move_to(for_phis);
    for (const Id successor : successors)
      for (Instruction& phi : blocks_[successor]->instructions)
        for (std::size_t i = 0; phi.op == OpPhi && i < phi.operands.size(); i += 2)
          if (phi.id(i + 1) == block.label) load_if_outside(phi.operands[i], node);
    block.instructions.insert(block.instructions.end() - 1, for_phis.instructions.begin(), for_phis.instructions.end());
  }

  void store(Id value) {
    const Id type = types_.of(value), stored = stored_type(type), place = places_.at(value);
    if (stored != type) {
      const Word lanes = module_.lanes(type);
      const Id one = lanes == 1 ? module_.u32(1) : module_.composite(stored, std::vector(lanes, module_.u32(1)));
      value = builder_.emit(OpSelect, stored, {value, one, module_.null(stored)});
    }
    builder_.emit_void(OpStore, {place, value});
  }

  void store_after_definitions(Block& block) {
    builder_.move_to(block);
    std::vector<Id> waiting;
    for (Instruction& instruction : std::exchange(block.instructions, {})) {
      if (instruction.op != OpPhi)
        for (const Id value : std::exchange(waiting, {})) store(value);
      if (places_.contains(instruction.result)) waiting.push_back(instruction.result);
      block.instructions.push_back(std::move(instruction));
    }
  }

  void declare_places() {
    Block prologue{};
    builder_.move_to(prologue);
    const Id size = module_.int_type(64);
    const Id offsets =
        builder_.emit(OpLoad, module_.vector_type(size, 3), {module_.builtin_variable(spv::BuiltIn::GlobalOffset)});
    const Id offset = builder_.emit(OpCompositeExtract, size, {offsets, 0U});
    const Id zero = builder_.emit(OpShiftRightLogical, size, {offset, module_.u64(63)});
    for (const auto& [value, place] : places_) {
      const Id type = stored_type(types_.of(value));
      const Id array = add_local_variable(module_, function_, module_.array_type(type, 2));
      builder_.emit(OpInBoundsAccessChain, module_.pointer_type(spv::StorageClass::Function, type), {array, zero},
                    place);
    }
    auto& entry = function_.blocks.front().instructions;
    const auto start = std::ranges::find_if(entry, [](const Instruction& first) { return first.op != OpVariable; });
    entry.insert(start, prologue.instructions.begin(), prologue.instructions.end());
  }

  Module& module_;
  Function& function_;
  const ControlFlow flow_;
  const ValueTypes types_;
  Builder builder_;
  std::unordered_map<Id, Block*> blocks_;
  /// The header of the innermost loop around each value that is made in one.
  std::unordered_map<Id, Node> loops_;
  std::map<Id, Id> places_;
};

} // namespace

void store_loop_results(Module& module, const Target& target) {
  if (!target.forgets_values_after_loops) return;
  for (Function& function : module.functions) {
    if (function.blocks.empty()) continue;
    split_exits(module, function);
    Storer(module, function).run();
  }
}

} // namespace spoke::spirv
