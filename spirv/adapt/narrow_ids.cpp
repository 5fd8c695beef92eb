// States that ids and sizes fit in 31 bits.
//
// A vectoriser then knows that (int)id does not wrap between neighbouring work-items, and loads whole vectors where it
// would gather. On Intel's CPU driver only an assumption does that; masking or re-extending the id does not.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {
namespace {

/// Each builtin variable and dimension that the function reads.
std::set<std::pair<Id, Word>> ids_read(const Module& module, const Function& function) {
  IdMap variables;
  std::set<std::pair<Id, Word>> read;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.op == Op::OpLoad && module.builtin_of(instruction.id(0)) && module.bits(instruction.type) == 64)
        variables[instruction.result] = instruction.id(0);
      if (instruction.op == Op::OpCompositeExtract && variables.contains(instruction.id(0)))
        read.insert({variables[instruction.id(0)], instruction.word(1)});
    }
  }
  return read;
}

} // namespace

void narrow_ids(Module& module, const Target& target) {
  if (!target.narrow_ids) return;
  for (Function& function : module.functions) {
    auto pending = ids_read(module, function);
    // All at the start, where they hold for every use and lie between no barriers.
    Rewriter::run(module, function, [&](Rewriter& rewriter, const Instruction& instruction) {
      if (instruction.op == Op::OpVariable) return false;
      for (const auto& [variable, dimension] : pending) {
        const Id vector = rewriter.emit(Op::OpLoad, module.pointee(module.global(variable).type), {variable});
        const Id id = rewriter.emit(Op::OpCompositeExtract, module.int_type(64), {vector, dimension});
        const Id fits = rewriter.emit(Op::OpULessThan, module.bool_type(), {id, module.u64(1U << 31U)});
        rewriter.emit_void(Op::OpAssumeTrueKHR, {fits});
      }
      pending.clear();
      return false;
    });
  }
}

} // namespace spoke::spirv
