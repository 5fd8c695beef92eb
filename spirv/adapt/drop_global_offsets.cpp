// Makes the offset a constant for the usual launch, which has none.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {

void drop_global_offsets(Module& module, const Target& target) {
  if (!target.narrow_ids) return;
  std::set<Id> offsets;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == Op::OpLoad && module.builtin_of(instruction.id(0)) == spv::BuiltIn::GlobalOffset)
      offsets.insert(instruction.result);
    if (instruction.op != Op::OpCompositeExtract || !offsets.contains(instruction.id(0))) return false;
    rewriter.forward(instruction, module.constant(instruction.type, 0));
    return true;
  });
}

} // namespace spoke::spirv
