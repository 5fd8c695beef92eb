// Builds remquo from fmod and remainder, which are exact.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace spoke::spirv {

void widen_quotients(Module& module, const Target& target) {
  using enum Op;
  using namespace OpenCLLIB;
  if (!target.short_quotients) return;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& call) {
    if (call.op != OpExtInst || call.id(0) != module.opencl_std() || call.word(1) != Remquo) return false;
    // The front end splits vectors, and computes half as float.
    if (module.lanes(call.type) != 1 || module.bits(call.type) == 16) return false;
    const Id real = call.type, i32 = module.int_type(32), x = call.id(2), y = call.id(3);
    const auto of = [&](Word function, Operands operands) { return rewriter.opencl_std(function, real, operands); };
    const auto over_y = [&](Id value) { return rewriter.emit(OpFDiv, real, {value, y}); };
    const Id reduced = of(Fmod, {x, of(Ldexp, {y, module.constant(i32, 7)})});
    // Their difference could overflow, so each is divided first.
    const Id steps = rewriter.emit(OpFSub, real, {over_y(reduced), over_y(of(Remainder, {reduced, y}))});
    const Id is_nan = rewriter.emit(OpIsNan, module.bool_type(), {steps});
    const Id whole = of(Rint, {rewriter.emit(OpSelect, real, {is_nan, module.constant(real, 0), steps})});
    const Id low_bits =
        rewriter.emit(OpSRem, i32, {rewriter.emit(OpConvertFToS, i32, {whole}), module.constant(i32, 128)});
    rewriter.emit_void(OpStore, {call.id(4), low_bits});
    rewriter.forward(call, of(Remainder, {x, y}));
    return true;
  });
}

} // namespace spoke::spirv
