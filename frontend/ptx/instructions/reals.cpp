// Floating-point arithmetic.
#include "frontend/ptx/instructions/reals.hpp"

#include "frontend/ptx/instructions/opcodes.hpp"

using namespace llvm;

namespace spoke::ptx {

Rounding take_rounding(Context& c) { return static_cast<Rounding>(std::max(c.take_any({"rn", "rz", "rp", "rm"}), 0)); }

Value* flushed(Context& c, Value* bits, Type type) {
  const unsigned fraction = type.bits == 64 ? 52 : type.bits == 32 ? 23 : type.kind == Type::real ? 10 : 7;
  Value* exponent = c.b.CreateAnd(bits, APInt::getBitsSet(type.bits, fraction, type.bits - 1));
  return c.b.CreateSelect(c.b.CreateIsNull(exponent), c.b.CreateAnd(bits, APInt::getSignMask(type.bits)), bits);
}

Value* widened(Context& c, Value* bits, Type type, bool flushes) {
  if (flushes) bits = flushed(c, bits, type);
  if (type.bits >= 32) return c.b.CreateBitCast(bits, type.bits == 32 ? c.b.getFloatTy() : c.b.getDoubleTy());
  if (type.kind == Type::real) return c.b.CreateFPExt(c.b.CreateBitCast(bits, c.b.getHalfTy()), c.b.getFloatTy());
  return c.b.CreateBitCast(c.b.CreateShl(c.b.CreateZExt(bits, c.b.getInt32Ty()), 16), c.b.getFloatTy());
}

Value* narrowed(Context& c, Value* real, Type type, Rounding rounding) {
  if (type.bits >= 32) return as_bits(c, real);
  if (type.kind == Type::real && rounding == Rounding::nearest)
    return as_bits(c, c.b.CreateFPTrunc(real, c.b.getHalfTy()));
  return c.lane_of(c.call(type.kind == Type::real ? "to_half" : "to_brain", {real, mode(c, rounding)}), 16, 0);
}

Value* call_real(Context& c, StringRef name, ArrayRef<Value*> operands) {
  llvm::Type* type = operands[0]->getType();
  return c.b.CreateBitCast(c.call((name + (type->isFloatTy() ? "32" : "64")).str(), operands), type);
}

Value* saturated(Context& c, Value* real) {
  Constant *zero = ConstantFP::get(real->getType(), 0), *one = ConstantFP::get(real->getType(), 1);
  return c.b.CreateSelect(c.b.CreateFCmpOGT(real, zero), c.b.CreateSelect(c.b.CreateFCmpOLT(real, one), real, one),
                          zero);
}

namespace {

using Reals = ArrayRef<Value*>;

/// Applies `operation` to each lane of the operands, and sees to .ftz, .sat and .relu.
void compute(Context& c, Type type, unsigned operands, function_ref<Value*(Reals)> operation, bool may_clamp = false) {
  const bool flushes = c.take("ftz"), saturates = may_clamp && type.bits < 64 && c.take("sat");
  const bool rectifies = may_clamp && type.bits == 16 && c.take("relu");
  SmallVector<Value*, 3> packed, lanes;
  for (unsigned i = 1; i <= operands; ++i) packed.push_back(c.read(i, type));
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    SmallVector<Value*, 3> reals;
    for (Value* bits : packed) reals.push_back(widened(c, c.lane_of(bits, type.bits, lane), type.lane(), flushes));
    Value* result = operation(reals);
    if (saturates) result = saturated(c, result);
    if (rectifies) result = call_real(c, "rectify", result);
    result = narrowed(c, result, type.lane());
    lanes.push_back(flushes ? flushed(c, result, type.lane()) : result);
  }
  c.write(c.pack(lanes));
}

Rounding rounding_for(Context& c, Type type) {
  if (type.bits > 16) return take_rounding(c);
  c.take("rn");
  return Rounding::nearest;
}

// A float has over twice the digits of the 16-bit types, so rounding a sum or a product twice does no harm.
template <bool Subtracts> void add(Context& c) {
  const Type type = c.take_type(real_types);
  const Rounding rounding = rounding_for(c, type);
  compute(
      c, type, 2,
      [&](Reals x) {
        if (rounding == Rounding::nearest) return Subtracts ? c.b.CreateFSub(x[0], x[1]) : c.b.CreateFAdd(x[0], x[1]);
        return call_real(c, "add", {x[0], Subtracts ? c.b.CreateFNeg(x[1]) : x[1], mode(c, rounding)});
      },
      true);
}

void mul(Context& c) {
  const Type type = c.take_type(real_types);
  const Rounding rounding = rounding_for(c, type);
  compute(
      c, type, 2,
      [&](Reals x) {
        return rounding == Rounding::nearest ? c.b.CreateFMul(x[0], x[1])
                                             : call_real(c, "mul", {x[0], x[1], mode(c, rounding)});
      },
      true);
}

void fma(Context& c) {
  const Type type = c.take_type(real_types);
  const Rounding rounding = rounding_for(c, type);
  compute(
      c, type, 3,
      [&](Reals x) -> Value* {
        // Rounded to odd first, a float can be rounded again.
        if (type.lane() == f16) return call_real(c, "add", {c.b.CreateFMul(x[0], x[1]), x[2], mode(c, Rounding::odd)});
        if (type.lane() == bf16) return call_real(c, "fma", {x[0], x[1], x[2], mode(c, Rounding::odd)});
        if (rounding == Rounding::nearest) return c.b.CreateIntrinsic(Intrinsic::fma, x[0]->getType(), x);
        return call_real(c, "fma", {x[0], x[1], x[2], mode(c, rounding)});
      },
      true);
}

template <bool IsReciprocal> void divide(Context& c) {
  const Type type = c.take_type("f32 f64");
  const bool is_approximate = c.take_any({"approx", "full"}) >= 0;
  const Rounding rounding = is_approximate ? Rounding::nearest : take_rounding(c);
  compute(c, type, IsReciprocal ? 1 : 2, [&](Reals x) {
    Value *dividend = IsReciprocal ? ConstantFP::get(x[0]->getType(), 1) : x[0], *divisor = x.back();
    Value* nearest = type == f64 || is_approximate || c.kernel.options.exact_division
                         ? c.b.CreateFDiv(dividend, divisor)
                         : call_real(c, "exact_quotient", {dividend, divisor});
    return rounding == Rounding::nearest
               ? nearest
               : call_real(c, "round_quotient", {nearest, dividend, divisor, mode(c, rounding)});
  });
}

void sqrt(Context& c) {
  const Type type = c.take_type("f32 f64");
  const bool is_approximate = c.take("approx");
  const Rounding rounding = is_approximate ? Rounding::nearest : take_rounding(c);
  compute(c, type, 1, [&](Reals x) {
    Value* nearest = type == f64 || is_approximate || c.kernel.options.exact_division
                         ? c.b.CreateUnaryIntrinsic(Intrinsic::sqrt, x[0])
                         : call_real(c, "exact_root", x[0]);
    return rounding == Rounding::nearest ? nearest : call_real(c, "round_root", {nearest, x[0], mode(c, rounding)});
  });
}

void approximate(Context& c, StringRef builtin, std::string_view types) {
  c.take_one({"approx"});
  compute(c, c.take_type(types), 1, [&](Reals x) { return lower::call_builtin(c.b, builtin, x[0]->getType(), x); });
}

template <bool IsMax> void extreme(Context& c) {
  const Type type = c.take_type(real_types);
  const bool keeps_nan = c.take("NaN"), of_magnitudes = c.take("xorsign") && c.take_one({"abs"}) == 0;
  compute(c, type, 2, [&](Reals x) {
    return call_real(c, "extreme", {x[0], x[1], c.number(IsMax), c.number(keeps_nan), c.number(of_magnitudes)});
  });
}

void neg(Context& c) {
  compute(c, c.take_type(real_types), 1, [&](Reals x) { return c.b.CreateFNeg(x[0]); });
}

void abs(Context& c) {
  compute(c, c.take_type(real_types), 1, [&](Reals x) { return c.b.CreateUnaryIntrinsic(Intrinsic::fabs, x[0]); });
}

void copysign(Context& c) {
  compute(c, c.take_type("f32 f64"), 2, [&](Reals x) { return c.b.CreateCopySign(x[1], x[0]); });
}

void testp(Context& c) {
  // PTX counts zeros as normal.
  const FPClassTest classes[] = {fcFinite, fcInf, ~fcNan, fcNan, fcNormal | fcZero, fcSubnormal};
  const int test = c.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Type type = c.take_type("f32 f64");
  c.write(c.b.createIsFPClass(widened(c, c.read(1, type), type), classes[test]));
}

constexpr std::string_view exact_forms = "f32 and f64 in each rounding; f16, bf16 and their pairs; .ftz, .sat";
constexpr std::string_view up_to_f32 = "f16 f16x2 bf16 bf16x2 f32";

constexpr Opcode opcodes[] = {
    {"add", add<false>, exact_forms},
    {"sub", add<true>, exact_forms},
    {"mul", mul, exact_forms},
    {"fma", fma, "As `add`, and .relu"},
    {"mad", fma, "As `fma`"},
    {"div", divide<false>, "Each rounding, .approx, .full, .ftz"},
    {"rcp", divide<true>, "Each rounding, .approx, .ftz"},
    {"sqrt", sqrt, "Each rounding, .approx, .ftz"},
    {"rsqrt", [](Context& c) { approximate(c, "ocl.rsqrt", "f32 f64"); }, "All"},
    {"sin", [](Context& c) { approximate(c, "ocl.sin", "f32"); }, "All"},
    {"cos", [](Context& c) { approximate(c, "ocl.cos", "f32"); }, "All"},
    {"lg2", [](Context& c) { approximate(c, "ocl.log2", "f32"); }, "All"},
    {"ex2", [](Context& c) { approximate(c, "ocl.exp2", up_to_f32); }, "All"},
    {"tanh", [](Context& c) { approximate(c, "ocl.tanh", up_to_f32); }, "All"},
    {"min", extreme<false>, "Two operands; .ftz, .NaN, .xorsign.abs"},
    {"max", extreme<true>, "Two operands; .ftz, .NaN, .xorsign.abs"},
    {"neg", neg, "All"},
    {"abs", abs, "All"},
    {"copysign", copysign, "All"},
    {"testp", testp, "All"},
};

} // namespace

std::span<const Opcode> real_opcodes() { return opcodes; }

} // namespace spoke::ptx
