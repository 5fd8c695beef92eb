// Builds sinpi, cospi and tanpi from sinpi of at most a half. The reductions are exact wherever the result is small.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <bit>

namespace spoke::spirv {
namespace {

using enum Op;
using namespace OpenCLLIB;

class Reduced {
public:
  Reduced(Rewriter& rewriter, Id type, Id x)
      : rewriter_(rewriter), type_(type), x_(x), angle_(call(Remainder, {x, number(2)})), size_(call(Fabs, {angle_})) {}

  Id cosine() { return call(Sinpi, {rewriter_.emit(OpFSub, type_, {number(0.5F), size_})}); }

  Id sine() {
    const Id nearest = call(Fmin, {size_, rewriter_.emit(OpFSub, type_, {number(1), size_})});
    // A zero has the sign of the argument.
    const Id is_zero = rewriter_.emit(OpFOrdEqual, rewriter_.module().bool_type(), {nearest, number(0)});
    return call(Copysign, {call(Sinpi, {nearest}), rewriter_.emit(OpSelect, type_, {is_zero, x_, angle_})});
  }

  Id tangent() { return rewriter_.emit(OpFDiv, type_, {sine(), cosine()}); }

private:
  Id call(Word function, Operands operands) { return rewriter_.opencl_std(function, type_, std::move(operands)); }

  Id number(float value) const {
    Module& module = rewriter_.module();
    return module.constant(type_, module.bits(type_) == 64 ? std::bit_cast<std::uint64_t>(double{value})
                                                           : std::bit_cast<std::uint32_t>(value));
  }

  Rewriter& rewriter_;
  Id type_, x_;
  /// From -1 to 1, and its magnitude.
  Id angle_, size_;
};

} // namespace

void reduce_pi_arguments(Module& module, const Target& target) {
  if (!target.inexact_pi_functions) return;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& call) {
    if (call.op != OpExtInst || call.id(0) != module.opencl_std()) return false;
    const Word function = call.word(1);
    if (function != Sinpi && function != Cospi && function != Tanpi) return false;
    // The front end splits vectors, and computes half as float.
    if (module.lanes(call.type) != 1 || module.bits(call.type) == 16) return false;
    Reduced reduced(rewriter, call.type, call.id(2));
    rewriter.forward(call, function == Sinpi   ? reduced.sine()
                           : function == Cospi ? reduced.cosine()
                                               : reduced.tangent());
    return true;
  });
}

} // namespace spoke::spirv
