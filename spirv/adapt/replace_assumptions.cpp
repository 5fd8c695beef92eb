// Says what OpAssumeTrueKHR says in core SPIR-V.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {

void replace_assumptions(Module& module, const Target& target) {
  if (!target.takes_spirv() || target.expect_assume) return;
  Rewriter::run(module, [](Rewriter& rewriter, const Instruction& instruction) {
    if (instruction.op == Op::OpExpectKHR) {
      rewriter.forward(instruction, instruction.id(0));
      return true;
    }
    if (instruction.op != Op::OpAssumeTrueKHR) return false;
    // LLVM turns this branch back into an assumption.
    Block& broken = rewriter.add_block();
    Block& holds = rewriter.add_block();
    rewriter.branch(instruction.id(0), holds.label, broken.label);
    rewriter.move_to(broken);
    rewriter.emit_void(Op::OpUnreachable);
    rewriter.move_to(holds);
    return true;
  });
}

} // namespace spoke::spirv
