// Lets a launch give the driver another dimension as its first, with no change that the kernel can see.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/replace_builtin_lanes.hpp"

namespace spoke::spirv {
namespace {

using spv::BuiltIn;

/// The local linear id needs no such care, as the group is one work-item wide in each dimension before the new first.
void spell_out_global_linear_ids(Module& module) {
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op != Op::OpLoad || module.builtin_of(instruction.id(0)) != BuiltIn::GlobalLinearId) return false;
    const Id type = instruction.type;
    Id linear = module.constant(type, 0);
    for (const Word dimension : {2U, 1U, 0U}) {
      const auto read = [&](BuiltIn builtin) { return read_builtin_lane(rewriter, builtin, dimension); };
      const Id own = rewriter.emit(Op::OpISub, type, {read(BuiltIn::GlobalInvocationId), read(BuiltIn::GlobalOffset)});
      const Id before = rewriter.emit(Op::OpIMul, type, {linear, read(BuiltIn::GlobalSize)});
      linear = rewriter.emit(Op::OpIAdd, type, {before, own});
    }
    rewriter.forward(instruction, linear);
    return true;
  });
}

} // namespace

void swap_dimensions(Module& module, const Target& target) {
  const Word first = target.first_dimension;
  if (first == 0) return;
  for (EntryPoint& entry : module.entry_points)
    for (ExecutionMode& mode : entry.modes)
      if (mode.kind == spv::ExecutionMode::LocalSize || mode.kind == spv::ExecutionMode::LocalSizeHint)
        std::swap(mode.operands.at(0), mode.operands.at(first));

  spell_out_global_linear_ids(module);
  const auto read_swapped = [first](Builder& builder, BuiltIn builtin, Word dimension) {
    return read_builtin_lane(builder, builtin, dimension == 0 ? first : dimension == first ? 0 : dimension);
  };
  replace_builtin_lanes(module, [](BuiltIn) { return true; }, read_swapped);
}

} // namespace spoke::spirv
