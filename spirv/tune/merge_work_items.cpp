// Writes each instruction once for each distinct value that it has among the merged work-items.
#include "spirv/tune/merge_work_items.hpp"

#include "spirv/builder.hpp"
#include "spirv/edit/clone.hpp"
#include "spirv/tune/merge_plan.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using Node = ControlFlow::Node;
using spv::BuiltIn;

Id read_builtin(Builder& code, BuiltIn builtin, Word dimension) {
  Module& module = code.module();
  const Id word = module.int_type(64);
  const Id vector = code.emit(Op::OpLoad, module.vector_type(word, 3), {module.builtin_variable(builtin)});
  return code.emit(Op::OpCompositeExtract, word, {vector, dimension});
}

Id without_wrap(Builder& code, Op op, Id left, Id right) {
  const Id result = code.emit(op, code.module().int_type(64), {left, right});
  code.module().decorate(result, spv::Decoration::NoSignedWrap);
  return result;
}

/// What the builtin is to the `turn`th of the work-items that are merged along its dimension.
Id builtin_as_seen(Builder& code, BuiltinRead read, Word factor, Id turn) {
  Module& module = code.module();
  const auto times = [&](Id left, Id right) { return without_wrap(code, Op::OpIMul, left, right); };
  Id value = read_builtin(code, read.builtin, read.dimension);
  if (factor == 1) return value;
  if (read.builtin == BuiltIn::WorkgroupSize || read.builtin == BuiltIn::GlobalSize)
    return times(value, module.u64(factor));
  if (read.builtin != BuiltIn::GlobalInvocationId && read.builtin != BuiltIn::LocalInvocationId) return value;
  if (read.dimension != 0) {
    value = without_wrap(code, Op::OpIAdd, times(value, module.u64(factor)), turn);
  } else {
    if (read.builtin == BuiltIn::GlobalInvocationId)
      turn = without_wrap(code, Op::OpIAdd, times(read_builtin(code, BuiltIn::WorkgroupId, 0), module.u64(factor - 1)),
                          turn);
    value = without_wrap(code, Op::OpIAdd, value, times(turn, read_builtin(code, BuiltIn::WorkgroupSize, 0)));
  }
  return value;
}

class Merger {
public:
  Merger(LinkedKernel& kernel, const MergeFactors& factors)
      : module_(kernel.module), original_(kernel_of(module_)), plan_(kernel, factors), factors_(factors),
        count_(factors[0] * factors[1] * factors[2]), code_(module_) {
    if (plan_.obstacle != nullptr)
      throw Error(Error::Kind::unsupported, std::string("its work-items cannot be merged, as it ") + plan_.obstacle);
  }

  void run() {
    for (Node node = 0; node < plan_.flow.size(); ++node)
      if (!plan_.in_region.contains(node)) write_block(node);
    if (restart_) write_restart();
    auto& entry = merged_.blocks.front().instructions;
    entry.insert(entry.begin(), variables_.begin(), variables_.end());
    original_.blocks = std::move(merged_.blocks);
  }

private:
  Word stride(Word dimension) const { return dimension == 0 ? 1 : stride(dimension - 1) * factors_[dimension - 1]; }
  Word turn(Word item, Word dimension) const { return item / stride(dimension) % factors_[dimension]; }

  /// The first of the merged work-items that differs from `item` in nothing but what `variation` leaves out.
  Word representative(Word item, Variation variation) const {
    Word first = 0;
    for (Word d = 0; d < 3; ++d) first += (variation >> d & 1U) != 0 ? turn(item, d) * stride(d) : 0;
    return first;
  }

  /// The work-item's copy of a value or of a region's block.
  Id own(Id id, Word item) {
    item = representative(item, plan_.in_region.contains(plan_.flow.node(id)) ? plan_.all : plan_.variation(id));
    if (item == 0) return id;
    const auto [copy, is_new] = copies_.try_emplace({id, item});
    if (is_new) {
      copy->second = module_.new_id();
      if (const auto list = module_.decorations.find(id); list != module_.decorations.end())
        module_.decorations[copy->second] = list->second;
    }
    return copy->second;
  }

  /// The block in which the code of a shared block ends, once its branch is dealt with.
  Id end_of(Node node) {
    const Block& block = plan_.flow.block(node);
    if (!plan_.splits(node)) return block.label;
    return ends_.try_emplace(node, module_.new_id()).first->second;
  }

  Instruction copy_for(const Instruction& instruction, Word item) {
    Instruction copy = instruction;
    copy.result = own(copy.result, item);
    for (Operand& operand : copy.operands)
      if (operand.is_id) operand = own(operand.id(), item);
    return copy;
  }

  void write(Instruction copy, const Instruction& original, const std::function<Id(Word)>& turn_along) {
    if (const auto read = plan_.definitions.builtin_read(original.result)) {
      const Id seen = builtin_as_seen(code_, *read, factors_[read->dimension], turn_along(read->dimension));
      code_.emit(Op::OpCopyObject, copy.type, {seen}, copy.result);
    } else {
      (copy.op == Op::OpVariable ? variables_ : code_.block().instructions).push_back(std::move(copy));
    }
  }

  void write_for(const Instruction& instruction, Word item) {
    write(copy_for(instruction, item), instruction, [&](Word dimension) { return module_.u64(turn(item, dimension)); });
  }

  /// The branch of the region that the edge into `to` leaves, if it does leave one.
  Node region_left(Node from, Node to) const {
    for (const auto& [branch, region] : plan_.regions)
      if (region.join == to && (from == branch || std::ranges::count(region.blocks, from) != 0)) return branch;
    return ControlFlow::none;
  }

  /// What a phi of a region's join has for the work-item, once that has been through the region.
  Id outcome(Node branch, Id phi, Word item) {
    return outcomes_.try_emplace({branch, phi, item}, module_.new_id()).first->second;
  }

  void write_shared_phi(const Instruction& phi, Node node, Word item) {
    Operands incoming;
    std::set<Node> regions_met;
    for (std::size_t i = 0; i < phi.operands.size(); i += 2) {
      const Node from = plan_.flow.node(phi.id(i + 1));
      if (from == ControlFlow::none) continue;
      if (const Node branch = region_left(from, node); branch == ControlFlow::none)
        incoming.insert(incoming.end(), {own(phi.id(i), item), end_of(from)});
      else if (regions_met.insert(branch).second)
        incoming.insert(incoming.end(), {outcome(branch, phi.result, item), end_of(branch)});
    }
    code_.emit(Op::OpPhi, phi.type, std::move(incoming), own(phi.result, item));
  }

  void write_block(Node node) {
    const Block& block = plan_.flow.block(node);
    code_.move_to(merged_.add_block(block.label));
    for (const Instruction& instruction : block.instructions) {
      const Variation variation = plan_.variation(instruction);
      if (&instruction == &block.terminator() && plan_.splits(node))
        return plan_.regions.contains(node) ? write_region(node) : write_agreement(node);
      for (Word item = 0; item < count_; ++item)
        if (representative(item, variation) == item)
          instruction.op == Op::OpPhi ? write_shared_phi(instruction, node, item) : write_for(instruction, item);
    }
  }

  void write_agreement(Node node) {
    const Instruction& branch = plan_.flow.block(node).terminator();
    Id agree = module_.boolean(true);
    for (Word item = 1; item < count_; ++item) {
      if (representative(item, plan_.variation(branch)) != item) continue;
      const Id same = code_.emit(Op::OpLogicalEqual, module_.bool_type(), {branch.id(0), own(branch.id(0), item)});
      agree = code_.emit(Op::OpLogicalAnd, module_.bool_type(), {agree, same});
    }
    if (!restart_) restart_ = module_.new_id();
    code_.branch(agree, end_of(node), restart_);
    code_.move_to(merged_.add_block(end_of(node)));
    code_.block().instructions.push_back(branch);
  }

  void write_region(Node branch) {
    const MergePlan::Region& region = plan_.regions.at(branch);
    const Block &head = plan_.flow.block(branch), &join = plan_.flow.block(region.join);
    for (Word item = 0; item < count_; ++item) {
      const Id start = code_.block().label, finish = item + 1 == count_ ? end_of(branch) : module_.new_id();
      const IdMap ends{{head.label, start}, {join.label, finish}};
      const auto write_inside = [&](const Instruction& instruction) {
        write_for(instruction, item);
        remap(code_.block().instructions.back(), ends);
      };
      write_inside(head.terminator());
      for (const Node node : region.blocks) {
        code_.move_to(merged_.add_block(own(plan_.flow.block(node).label, item)));
        for (const Instruction& instruction : plan_.flow.block(node).instructions) write_inside(instruction);
      }
      code_.move_to(merged_.add_block(finish));
      for (const Instruction& phi : join.instructions) {
        if (phi.op != Op::OpPhi) break;
        Operands incoming;
        for (std::size_t i = 0; i < phi.operands.size(); i += 2)
          if (const Id from = phi.id(i + 1); region_left(plan_.flow.node(from), region.join) == branch)
            incoming.insert(incoming.end(), {own(phi.id(i), item), from == head.label ? start : own(from, item)});
        code_.emit(Op::OpPhi, phi.type, std::move(incoming), outcome(branch, phi.result, item));
      }
    }
    code_.branch(join.label);
  }

  /// A loop over the merged work-items, around the kernel as it was.
  void write_restart() {
    const Id word = module_.int_type(64), header = module_.new_id(), latch = module_.new_id(), next = module_.new_id();
    IdMap map{{original_.id, original_.id}};
    for (const Instruction& parameter : original_.parameters) map[parameter.result] = parameter.result;
    const Function body = clone_function(module_, module_, original_, map);

    code_.move_to(merged_.add_block(restart_));
    code_.branch(header);
    code_.move_to(merged_.add_block(header));
    const Id item = code_.emit(Op::OpPhi, word, {module_.u64(0), restart_, next, latch});
    code_.branch(body.blocks.front().label);
    const auto turn_along = [&](Word dimension) {
      const Id row = code_.emit(Op::OpUDiv, word, {item, module_.u64(stride(dimension))});
      return code_.emit(Op::OpUMod, word, {row, module_.u64(factors_[dimension])});
    };
    auto source = original_.blocks.begin();
    for (const Block& block : body.blocks) {
      code_.move_to(merged_.add_block(block.label));
      for (std::size_t i = 0; i < block.instructions.size(); ++i)
        if (block.instructions[i].op == Op::OpReturn)
          code_.branch(latch);
        else
          write(block.instructions[i], source->instructions[i], turn_along);
      ++source;
    }
    code_.move_to(merged_.add_block(latch));
    code_.emit(Op::OpIAdd, word, {item, module_.u64(1)}, next);
    const Id done = module_.new_id();
    code_.branch(code_.emit(Op::OpULessThan, module_.bool_type(), {next, module_.u64(count_)}), header, done);
    code_.move_to(merged_.add_block(done));
    code_.emit_void(Op::OpReturn);
  }

  Module& module_;
  Function& original_;
  const MergePlan plan_;
  const MergeFactors factors_;
  const Word count_;
  Function merged_{};
  Builder code_;
  std::vector<Instruction> variables_;
  std::map<std::pair<Id, Word>, Id> copies_;
  std::map<Node, Id> ends_;
  std::map<std::tuple<Node, Id, Word>, Id> outcomes_;
  Id restart_{};
};

} // namespace

void merge_work_items(LinkedKernel& kernel, const MergeFactors& factors) {
  Merger(kernel, factors).run();
  kernel.manifest.scratch_bytes_per_item *= factors[0] * factors[1] * factors[2];
}

} // namespace spoke::spirv
