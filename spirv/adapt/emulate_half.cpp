// Keeps each half as a 16-bit integer and computes in float, with the conversions that every OpenCL device has.
//
// Float has over twice the digits, so a sum, product, quotient or root that is rounded twice is still right.
#include "spirv/adapt/steps.hpp"
#include "spirv/capabilities.hpp"
#include "spirv/edit/remove_dead_code.hpp"
#include "spirv/edit/replace_types.hpp"
#include "spirv/edit/rewrite.hpp"
#include "spirv/opencl_std.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;
using spv::StorageClass;

/// The type with as many lanes as `shape` has.
Id shaped(Module& module, Id scalar, Id shape) {
  return module.lanes(shape) == 1 ? scalar : module.vector_type(scalar, module.lanes(shape));
}

bool is_half(const Module& module, Id type) { return type && module.is_float(type) && module.bits(type) == 16; }

bool only_moves_bits(Op op) {
  return op == OpLoad || op == OpStore || op == OpSelect || op == OpBitcast || op == OpUndef || op == OpReturnValue ||
         (op >= OpVectorExtractDynamic && op <= OpCopyObject) || is_atomic(op);
}

/// Leaves conversions to and from float as the only instructions that take halves for numbers.
class Widener {
public:
  Widener(Rewriter& rewriter, const Instruction& instruction)
      : rewriter_(rewriter), module_(rewriter.module()), instruction_(instruction) {}

  bool rewrite() {
    if (only_moves_bits(instruction_.op) || !uses_half()) return false;
    const std::string_view function = instruction_.op == OpExtInst ? opencl_std_name(instruction_.word(1)) : "";
    if (instruction_.op == OpIsNormal || function == "nextafter" || function == "nan" || function.ends_with("select") ||
        function.starts_with("shuffle") || function.starts_with("vload") || function.starts_with("vstore"))
      throw Error(Error::Kind::unsupported, "the kernel uses " +
                                                (function.empty() ? name_of(instruction_.op) : std::string(function)) +
                                                " on half (fp16), which the device lacks");
    if (instruction_.op == OpFNegate)
      change_sign(OpBitwiseXor, 0x8000, instruction_.id(0));
    else if (function == "fabs")
      change_sign(OpBitwiseAnd, 0x7FFF, instruction_.id(2));
    else if (function == "fma")
      narrow(fused_multiply_add());
    else if (instruction_.op == OpFConvert && is_half(module_, instruction_.type))
      narrow(as_float(instruction_.id(0)));
    else
      compute_in_float();
    return true;
  }

private:
  Id type_of(const Operand& operand) const { return operand.is_id ? rewriter_.type_of(operand.id()) : Id{}; }
  Id floats(Id shape) { return shaped(module_, module_.float_type(32), shape); }
  Id flags() { return shaped(module_, module_.bool_type(), instruction_.type); }

  bool uses_half() const {
    if (instruction_.op == OpBranch || instruction_.op == OpBranchConditional || instruction_.op == OpSwitch ||
        instruction_.op == OpLoopMerge || instruction_.op == OpSelectionMerge)
      return false;
    return is_half(module_, instruction_.type) ||
           std::ranges::any_of(instruction_.operands,
                               [&](const Operand& operand) { return is_half(module_, type_of(operand)); });
  }

  Id widen(Id half) { return rewriter_.emit(OpFConvert, floats(rewriter_.type_of(half)), {half}); }
  void narrow(Id value) { rewriter_.emit(OpFConvert, instruction_.type, {value}, instruction_.result); }

  void change_sign(Op op, Word mask, Id half) {
    const Id bits = shaped(module_, module_.int_type(16), instruction_.type);
    const Id changed =
        rewriter_.emit(op, bits, {rewriter_.emit(OpBitcast, bits, {half}), module_.constant(bits, mask)});
    rewriter_.emit(OpBitcast, instruction_.type, {changed}, instruction_.result);
  }

  /// Of the two floats around `nearest + rest`, the one whose last bit is set. That rounds to half as the exact value.
  Id round_to_odd(Id nearest, Id rest, Id rest_type) {
    const Id words = shaped(module_, module_.int_type(32), rest_type);
    const Id zero = module_.constant(words, 0), one = module_.constant(words, 1), none = module_.constant(rest_type, 0);
    const Id bits = rewriter_.emit(OpBitcast, words, {nearest});
    const Id is_too_large = rewriter_.emit(
        OpLogicalNotEqual, flags(),
        {rewriter_.emit(OpFOrdLessThan, flags(), {rest, none}), rewriter_.emit(OpSLessThan, flags(), {bits, zero})});
    const Id truncated =
        rewriter_.emit(OpISub, words, {bits, rewriter_.emit(OpSelect, words, {is_too_large, one, zero})});
    const Id odd = rewriter_.emit(OpBitwiseOr, words, {truncated, one});
    const Id is_inexact = rewriter_.emit(OpFOrdNotEqual, flags(), {rest, none});
    return rewriter_.emit(OpBitcast, floats(rest_type), {rewriter_.emit(OpSelect, words, {is_inexact, odd, bits})});
  }

  Id as_float(Id value) {
    const Id type = rewriter_.type_of(value);
    if (module_.bits(type) == 32) return value;
    const Id nearest = rewriter_.emit(OpFConvert, floats(type), {value});
    const Id rest = rewriter_.emit(OpFSub, type, {value, rewriter_.emit(OpFConvert, type, {nearest})});
    return round_to_odd(nearest, rest, type);
  }

  /// The product is exact in float, and Knuth's two-sum gives what the addition loses.
  Id fused_multiply_add() {
    const Id type = floats(instruction_.type);
    const auto minus = [&](Id left, Id right) { return rewriter_.emit(OpFSub, type, {left, right}); };
    const Id product = rewriter_.emit(OpFMul, type, {widen(instruction_.id(2)), widen(instruction_.id(3))});
    const Id term = widen(instruction_.id(4));
    const Id sum = rewriter_.emit(OpFAdd, type, {product, term});
    const Id added = minus(sum, product);
    const Id rest = rewriter_.emit(OpFAdd, type, {minus(product, minus(sum, added)), minus(term, added)});
    return round_to_odd(sum, rest, type);
  }

  void compute_in_float() {
    Operands operands = instruction_.operands;
    // Where modf and its like leave their second result.
    Id destination, stand_in;
    for (Operand& operand : operands) {
      const Id type = type_of(operand);
      if (is_half(module_, type)) {
        operand = widen(operand.id());
      } else if (type && module_.is_pointer(type) && is_half(module_, module_.pointee(type))) {
        destination = operand.id();
        operand = stand_in = rewriter_.add_variable(floats(instruction_.type));
      }
    }
    if (is_half(module_, instruction_.type))
      narrow(rewriter_.emit(instruction_.op, floats(instruction_.type), operands));
    else if (instruction_.op == OpFConvert && module_.bits(instruction_.type) == 32)
      rewriter_.forward(instruction_, operands[0].id());
    else
      rewriter_.emit(instruction_.op, instruction_.type, operands, instruction_.result);
    if (!destination) return;
    const Id second = rewriter_.emit(OpLoad, floats(instruction_.type), {stand_in});
    rewriter_.emit_void(OpStore, {destination, rewriter_.emit(OpFConvert, instruction_.type, {second})});
  }

  Rewriter& rewriter_;
  Module& module_;
  const Instruction& instruction_;
};

/// OpenCL converts halves only on their way to or from memory. A driver keeps the variable in a register.
void convert_through_memory(Rewriter& rewriter, const Instruction& conversion) {
  Module& module = rewriter.module();
  const bool narrows = module.is_int(conversion.type);
  const Id bits = narrows ? conversion.type : rewriter.type_of(conversion.id(0));
  const Word lanes = module.lanes(bits);
  const Id variable = rewriter.add_variable(bits);
  const Id halves =
      rewriter.emit(OpBitcast, module.pointer_type(StorageClass::Function, module.float_type(16)), {variable});
  if (narrows) {
    const Decoration* rounding = module.find_decoration(conversion.result, spv::Decoration::FPRoundingMode);
    const Operand mode = rounding != nullptr ? rounding->operands.at(0) : spv::FPRoundingMode::RTE;
    module.remove_decoration(conversion.result, spv::Decoration::FPRoundingMode);
    rewriter.opencl_std(lanes == 1 ? OpenCLLIB::Vstore_half_r : OpenCLLIB::Vstore_halfn_r, module.void_type(),
                        {conversion.id(0), module.u64(0), halves, mode});
    rewriter.emit(OpLoad, bits, {variable}, conversion.result);
    return;
  }
  rewriter.emit_void(OpStore, {variable, conversion.id(0)});
  Operands operands{module.u64(0), halves};
  if (lanes > 1) operands.emplace_back(lanes);
  rewriter.opencl_std(lanes == 1 ? OpenCLLIB::Vload_half : OpenCLLIB::Vload_halfn, conversion.type, operands,
                      conversion.result);
}

} // namespace

void emulate_half(Module& module, const Target& target) {
  if (target.fp16) return;
  declare_capabilities(module);
  if (!module.capabilities.contains(spv::Capability::Float16)) return;

  Rewriter::run(module, [](Rewriter& rewriter, const Instruction& any) { return Widener(rewriter, any).rewrite(); });
  replace_types(module, {{module.float_type(16), module.int_type(16)}});
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& cast) {
    if (cast.op != OpBitcast && cast.op != OpFConvert) return false;
    const Id from = rewriter.type_of(cast.id(0));
    if (from == cast.type)
      rewriter.forward(cast, cast.id(0));
    else if (cast.op == OpFConvert && (module.is_int(from) || module.is_int(cast.type)))
      convert_through_memory(rewriter, cast);
    else
      return false;
    return true;
  });
  // Otherwise a table of half would count twice.
  remove_dead_code(module);
}

} // namespace spoke::spirv
