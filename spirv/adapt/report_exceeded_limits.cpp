// Makes a kernel notice when the driver's limits on control flow have spoilt its results.
#include "spirv/adapt/steps.hpp"
#include "spirv/control_flow.hpp"
#include "spirv/edit/rewrite.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;
using Node = ControlFlow::Node;

/// Well short of the driver's 80, as it adds branches of its own to make the flow structured.
constexpr std::size_t safe_depth = 24;

/// A later step may turn an atomic into a loop.
bool may_loop(const ControlFlow& flow) {
  for (Node node = 0; node < flow.size(); ++node)
    if (flow.loop(node) != ControlFlow::none ||
        std::ranges::any_of(flow.block(node).instructions, is_atomic, &Instruction::op))
      return true;
  return false;
}

/// Whether the blocks between the two, in the flow's order, lead nowhere but to the second.
bool always_reaches(const ControlFlow& flow, Node from, Node to) {
  for (Node node = from; node < to; ++node)
    if (flow.successors(node).empty() || std::ranges::max(flow.successors(node)) > to) return false;
  return true;
}

std::set<Id> deep_blocks(const ControlFlow& flow) {
  std::set<Id> deep;
  std::vector<std::size_t> depths(flow.size());
  for (Node node = 1; node < flow.size(); ++node) {
    const Node above = flow.immediate_dominator(node);
    // A switch becomes a chain of branches.
    depths[node] = depths[above] + (always_reaches(flow, above, node) ? 0 : flow.successors(above).size() - 1);
    if (depths[node] > safe_depth) deep.insert(flow.block(node).label);
  }
  return deep;
}

Id first_of(Builder& builder, spv::BuiltIn builtin) {
  Module& module = builder.module();
  const Id size = module.int_type(64);
  const Id all = builder.emit(OpLoad, module.vector_type(size, 3), {module.builtin_variable(builtin)});
  return builder.emit(OpCompositeExtract, size, {all, 0U});
}

/// Each of the blocks gets a branch that is never taken, unless the driver has stopped heeding branches.
void check_depth(Module& module, Function& kernel, const std::set<Id>& deep, Id record) {
  Rewriter::run(module, kernel, [&](Rewriter& rewriter, const Instruction&) {
    if (!deep.contains(rewriter.block().label)) return false;
    const Id offset = first_of(rewriter, spv::BuiltIn::GlobalOffset);
    Block& report = rewriter.add_block();
    Block& rest = rewriter.add_block();
    rewriter.branch(rewriter.emit(OpSLessThan, module.bool_type(), {offset, module.u64(0)}), report.label, rest.label);
    rewriter.move_to(report);
    rewriter.emit_void(OpStore, {record, module.u32(deep_branch_trap)});
    rewriter.branch(rest.label);
    rewriter.move_to(rest);
    return false;
  });
}

/// The driver fills its vectors up with work-items beyond the group. Their loads give zero, so they may never leave a
/// loop, and would use up all turns.
void dismiss_surplus_items(Module& module, Function& kernel) {
  Block& old_entry = kernel.blocks.front();
  Block& entry = kernel.blocks.emplace_front(Block{module.new_id()});
  auto& rest = old_entry.instructions;
  const auto code = std::ranges::find_if(rest, [](const Instruction& first) { return first.op != OpVariable; });
  entry.instructions.assign(rest.begin(), code);
  rest.erase(rest.begin(), code);

  Builder builder(module, entry);
  Block& leave = kernel.add_block(module.new_id());
  const Operands id_and_size{first_of(builder, spv::BuiltIn::LocalInvocationId),
                             first_of(builder, spv::BuiltIn::WorkgroupSize)};
  builder.branch(builder.emit(OpULessThan, module.bool_type(), id_and_size), old_entry.label, leave.label);
  builder.move_to(leave);
  builder.emit_void(OpReturn);
}

Id add_record_parameter(Module& module, Function& kernel) {
  const Id type = module.pointer_type(spv::StorageClass::CrossWorkgroup, module.int_type(32));
  const Id record = kernel.parameters.emplace_back(Instruction{OpFunctionParameter, type, module.new_id()}).result;
  module.names[record] = "exceeded";
  std::vector<Id> types(kernel.parameters.size());
  std::ranges::transform(kernel.parameters, types.begin(), &Instruction::type);
  kernel.type = module.function_type(kernel.return_type, types);
  return record;
}

/// Once the turns are used up, every loop ends after one. So each work-item finishes with a loop that needs two, even
/// when it is unrolled.
void check_turns(Module& module, Function& kernel, Id record) {
  const Id start = module.new_id();
  for (Block& block : kernel.blocks)
    if (block.terminator().op == OpReturn) block.terminator() = {OpBranch, {}, {}, {start}};
  Builder builder(module, kernel.add_block(start));
  Block& loop = kernel.add_block(module.new_id());
  Block& verdict = kernel.add_block(module.new_id());
  Block& report = kernel.add_block(module.new_id());
  Block& end = kernel.add_block(module.new_id());
  const Id word = module.int_type(32), truth = module.bool_type(), turns = module.new_id();
  // The load keeps the driver from knowing the count.
  const Id opaque = builder.emit(OpLoad, word, {record, spv::MemoryAccessMask::Volatile});
  const Id bit = builder.emit(OpBitwiseAnd, word, {opaque, module.u32(1)});
  const Id wanted = builder.emit(OpIAdd, word, {bit, module.u32(most_loop_copies + 1)});
  builder.branch(loop.label);

  builder.move_to(loop);
  const Id before = builder.emit(OpPhi, word, {module.u32(0), start, turns, loop.label});
  builder.emit(OpIAdd, word, {before, module.u32(1)}, turns);
  builder.branch(builder.emit(OpULessThan, truth, {turns, wanted}), loop.label, verdict.label);

  builder.move_to(verdict);
  builder.branch(builder.emit(OpULessThanEqual, truth, {turns, module.u32(most_loop_copies)}), report.label, end.label);
  builder.move_to(report);
  builder.emit_void(OpStore, {record, module.u32(cut_loop_trap)});
  builder.branch(end.label);
  builder.move_to(end);
  builder.emit_void(OpReturn);
}

} // namespace

void report_exceeded_limits(Module& module, const Target& target) {
  if (!target.limits_control_flow) return;
  for (const EntryPoint& entry : module.entry_points) {
    Function& kernel = *module.find_function(entry.function);
    const Id record = add_record_parameter(module, kernel);
    const ControlFlow flow(kernel);
    // The front end makes none.
    if (!flow.is_reducible())
      throw Error(Error::Kind::unsupported, "the kernel has a loop with several entries, which this driver gets wrong");
    const bool loops = may_loop(flow);
    check_depth(module, kernel, deep_blocks(flow), record);
    if (!loops) continue;
    // In this order the check is on every path. Otherwise a work-item whose loop was cut can be led past it.
    dismiss_surplus_items(module, kernel);
    check_turns(module, kernel, record);
  }
}

} // namespace spoke::spirv
