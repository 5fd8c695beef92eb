// Lanes are handed straight to their users, so that unused dimensions and the vector itself are dead code.
#include "spirv/edit/replace_builtin_lanes.hpp"

namespace spoke::spirv {

Id read_builtin_lane(Builder& builder, spv::BuiltIn builtin, Word dimension) {
  Module& module = builder.module();
  const Id u64 = module.int_type(64);
  const Id vector = builder.emit(Op::OpLoad, module.vector_type(u64, 3), {module.builtin_variable(builtin)});
  return builder.emit(Op::OpCompositeExtract, u64, {vector, dimension});
}

void replace_builtin_lanes(Module& module, const std::function<bool(spv::BuiltIn)>& is_replaced,
                           const std::function<Id(Builder&, spv::BuiltIn, Word dimension)>& emit_lane) {
  std::map<Id, Operands> lanes_of;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == Op::OpCompositeExtract && lanes_of.contains(instruction.id(0))) {
      rewriter.forward(instruction, lanes_of[instruction.id(0)].at(instruction.word(1)).id());
      return true;
    }
    const auto builtin = instruction.op == Op::OpLoad ? module.builtin_of(instruction.id(0)) : std::nullopt;
    if (!builtin || module.lanes(instruction.type) != 3 || !is_replaced(*builtin)) return false;
    Operands& lanes = lanes_of[instruction.result];
    for (Word dimension = 0; dimension < 3; ++dimension) lanes.emplace_back(emit_lane(rewriter, *builtin, dimension));
    rewriter.emit(Op::OpCompositeConstruct, instruction.type, lanes, instruction.result);
    return true;
  });
}

} // namespace spoke::spirv
