// Lets the driver see that ids and sizes fit in 31 bits.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {

void narrow_ids(Module& module, const Target& target) {
  if (!target.narrow_ids) return;
  std::set<Id> id_vectors;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == Op::OpLoad && module.builtin_of(instruction.id(0))) id_vectors.insert(instruction.result);
    if (instruction.op != Op::OpCompositeExtract || !id_vectors.contains(instruction.id(0)) ||
        module.bits(instruction.type) != 64)
      return false;
    rewriter.block().instructions.push_back(instruction);
    const Id fits = rewriter.emit(Op::OpULessThan, module.bool_type(), {instruction.result, module.u64(1U << 31U)});
    rewriter.emit_void(Op::OpAssumeTrueKHR, {fits});
    return true;
  });
}

} // namespace spoke::spirv
