// Finds out whether the driver has run out of loop turns. Once it has, every loop ends after one, so each work-item
// finishes with a loop that needs two, even when it is unrolled.
#include "spirv/adapt/steps.hpp"
#include "spirv/builder.hpp"
#include "spirv/control_flow.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;

/// A later step may turn an atomic into a loop.
bool may_loop(const Function& kernel) {
  const ControlFlow flow(kernel);
  for (ControlFlow::Node node = 0; node < flow.size(); ++node)
    if (flow.loop(node) != ControlFlow::none ||
        std::ranges::any_of(flow.block(node).instructions, is_atomic, &Instruction::op))
      return true;
  return !flow.is_reducible();
}

Id add_record_parameter(Module& module, Function& kernel) {
  const Id type = module.pointer_type(spv::StorageClass::CrossWorkgroup, module.int_type(32));
  const Id record = kernel.parameters.emplace_back(Instruction{OpFunctionParameter, type, module.new_id()}).result;
  module.names[record] = "cut_loops";
  std::vector<Id> types(kernel.parameters.size());
  std::ranges::transform(kernel.parameters, types.begin(), &Instruction::type);
  kernel.type = module.function_type(kernel.return_type, types);
  return record;
}

void check_at_end(Module& module, Function& kernel, Id record) {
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

void report_cut_loops(Module& module, const Target& target) {
  if (!target.limits_loop_turns) return;
  for (const EntryPoint& entry : module.entry_points) {
    Function& kernel = *module.find_function(entry.function);
    const Id record = add_record_parameter(module, kernel);
    if (may_loop(kernel)) check_at_end(module, kernel, record);
  }
}

} // namespace spoke::spirv
