// Passes a float that is on its way from one integer to another through nextafter(x, x), which no driver looks into.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <unordered_set>

namespace spoke::spirv {

void hide_round_trips(Module& module, const Target& target) {
  using enum Op;
  if (!target.ignores_round_trips) return;
  std::unordered_set<Id> from_integers;
  // Blocks come after those that dominate them, so an operand is seen before its use.
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& cast) {
    const bool starts = cast.op == OpConvertSToF || cast.op == OpConvertUToF || cast.op == OpBitcast;
    const bool passes_on = (cast.op == OpFConvert || cast.op == OpCopyObject) && from_integers.contains(cast.id(0));
    if ((starts || passes_on) && module.is_float(cast.type)) {
      from_integers.insert(cast.result);
      return false;
    }
    const bool ends = cast.op == OpConvertFToS || cast.op == OpConvertFToU || cast.op == OpBitcast;
    if (!ends || !from_integers.contains(cast.id(0))) return false;
    const Id real = cast.id(0);
    const Id hidden = rewriter.opencl_std(OpenCLLIB::Nextafter, rewriter.type_of(real), {real, real});
    rewriter.emit(cast.op, cast.type, {hidden}, cast.result);
    return true;
  });
}

} // namespace spoke::spirv
