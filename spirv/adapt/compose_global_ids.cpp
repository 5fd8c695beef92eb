// Avoids the driver's own global id.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {

void compose_global_ids(Module& module, const Target& target) {
  if (!target.compose_global_ids) return;
  // Lanes are handed straight to their users, so that unused dimensions and the vector itself are dead code.
  std::map<Id, Operands> lanes_of;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == Op::OpCompositeExtract && lanes_of.contains(instruction.id(0))) {
      rewriter.forward(instruction, lanes_of[instruction.id(0)].at(instruction.word(1)).id());
      return true;
    }
    if (instruction.op != Op::OpLoad || module.builtin_of(instruction.id(0)) != spv::BuiltIn::GlobalInvocationId)
      return false;
    const Id u64 = module.int_type(64);
    Operands& lanes = lanes_of[instruction.result];
    for (Word dimension = 0; dimension < 3; ++dimension) {
      const auto read = [&](spv::BuiltIn builtin) {
        const Id vector = rewriter.emit(Op::OpLoad, instruction.type, {module.builtin_variable(builtin)});
        return rewriter.emit(Op::OpCompositeExtract, u64, {vector, dimension});
      };
      const Id first =
          rewriter.emit(Op::OpIMul, u64, {read(spv::BuiltIn::WorkgroupId), read(spv::BuiltIn::WorkgroupSize)});
      const Id own = rewriter.emit(Op::OpIAdd, u64, {first, read(spv::BuiltIn::LocalInvocationId)});
      lanes.emplace_back(rewriter.emit(Op::OpIAdd, u64, {own, read(spv::BuiltIn::GlobalOffset)}));
    }
    rewriter.emit(Op::OpCompositeConstruct, instruction.type, lanes, instruction.result);
    return true;
  });
}

} // namespace spoke::spirv
