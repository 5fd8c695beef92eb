// Lets a launch give the driver another dimension as its first, with no change that the kernel can see.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {

void swap_dimensions(Module& module, const Target& target) {
  using spv::BuiltIn;
  const Word first = target.first_dimension;
  if (first == 0) return;
  for (EntryPoint& entry : module.entry_points)
    for (ExecutionMode& mode : entry.modes)
      if (mode.kind == spv::ExecutionMode::LocalSize || mode.kind == spv::ExecutionMode::LocalSizeHint)
        std::swap(mode.operands.at(0), mode.operands.at(first));

  std::map<Id, Operands> lanes_of;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == Op::OpCompositeExtract && lanes_of.contains(instruction.id(0))) {
      rewriter.forward(instruction, lanes_of[instruction.id(0)].at(instruction.word(1)).id());
      return true;
    }
    const auto builtin = instruction.op == Op::OpLoad ? module.builtin_of(instruction.id(0)) : std::nullopt;
    if (!builtin) return false;
    const auto read = [&, u64 = module.int_type(64)](BuiltIn which, Word dimension) {
      const Id vector = rewriter.emit(Op::OpLoad, module.vector_type(u64, 3), {module.builtin_variable(which)});
      const Word lane = dimension == 0 ? first : dimension == first ? 0 : dimension;
      return rewriter.emit(Op::OpCompositeExtract, u64, {vector, lane});
    };
    // The local linear id needs no such care, as the group is one work-item wide in each dimension before `first`.
    if (builtin == BuiltIn::GlobalLinearId) {
      const Id type = instruction.type;
      Id linear = module.constant(type, 0);
      for (const Word dimension : {2U, 1U, 0U}) {
        const Id id = read(BuiltIn::GlobalInvocationId, dimension), offset = read(BuiltIn::GlobalOffset, dimension);
        const Id before = rewriter.emit(Op::OpIMul, type, {linear, read(BuiltIn::GlobalSize, dimension)});
        linear = rewriter.emit(Op::OpIAdd, type, {before, rewriter.emit(Op::OpISub, type, {id, offset})});
      }
      rewriter.forward(instruction, linear);
      return true;
    }
    if (module.lanes(instruction.type) != 3) return false;
    Operands& lanes = lanes_of[instruction.result];
    for (Word dimension = 0; dimension < 3; ++dimension) lanes.emplace_back(read(*builtin, dimension));
    rewriter.emit(Op::OpCompositeConstruct, instruction.type, lanes, instruction.result);
    return true;
  });
}

} // namespace spoke::spirv
