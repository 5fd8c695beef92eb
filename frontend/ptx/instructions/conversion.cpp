// cvt.
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/instructions/reals.hpp"

#include <cmath>

using namespace llvm;

namespace spoke::ptx {
namespace {

APInt least_of(Type type) { return type.is_signed() ? APInt::getSignedMinValue(type.bits) : APInt(type.bits, 0); }
APInt greatest_of(Type type) {
  return type.is_signed() ? APInt::getSignedMaxValue(type.bits) : APInt::getMaxValue(type.bits);
}

Value* between_integers(Context& c, Value* x, Type from, Type to, bool saturates) {
  if (saturates && from.is_signed() && (!to.is_signed() || to.bits < from.bits))
    x = c.b.CreateBinaryIntrinsic(Intrinsic::smax, x, c.b.getInt(least_of(to).sextOrTrunc(from.bits)));
  if (saturates && greatest_of(to).getActiveBits() < greatest_of(from).getActiveBits())
    x = c.b.CreateBinaryIntrinsic(from.is_signed() ? Intrinsic::smin : Intrinsic::umin, x,
                                  c.b.getInt(greatest_of(to).zextOrTrunc(from.bits)));
  return c.b.CreateIntCast(x, c.b.getIntNTy(to.bits), from.is_signed());
}

/// `kinds` is as in the builtin's name, such as "sf".
Value* rounded(Context& c, StringRef kinds, Value* x, llvm::Type* type, Rounding rounding) {
  constexpr const char* names[] = {".rte", ".rtz", ".rtp", ".rtn"};
  return lower::call_builtin(c.b, ("convert." + kinds + names[to_underlying(rounding)]).str(), type, x);
}

/// To a float that can be rounded again: toward zero, with the last bit set if anything was lost.
Value* rounded_to_odd(Context& c, StringRef kinds, Value* x) {
  Value* cut = as_bits(c, rounded(c, kinds, x, c.b.getFloatTy(), Rounding::zero));
  Value* above = rounded(c, kinds, x, c.b.getFloatTy(), Rounding::up);
  Value* is_inexact = c.b.CreateFCmpONE(above, rounded(c, kinds, x, c.b.getFloatTy(), Rounding::down));
  return c.b.CreateBitCast(c.b.CreateOr(cut, c.b.CreateZExt(is_inexact, cut->getType())), c.b.getFloatTy());
}

Value* from_integer(Context& c, Value* x, Type from, Type to, Rounding rounding) {
  const StringRef kinds = from.is_signed() ? "sf" : "uf";
  llvm::Type* type = to == f64 ? c.b.getDoubleTy() : c.b.getFloatTy();
  const bool is_exact = from.bits < type->getScalarSizeInBits();
  if (is_exact || (rounding == Rounding::nearest && to.bits > 16))
    return from.is_signed() ? c.b.CreateSIToFP(x, type) : c.b.CreateUIToFP(x, type);
  return to.bits == 16 ? rounded_to_odd(c, kinds, x) : rounded(c, kinds, x, type, rounding);
}

Value* to_integer(Context& c, Value* whole, Type to) {
  llvm::Type* real = whole->getType();
  Value* converted = to.is_signed() ? c.b.CreateFPToSI(whole, c.b.getIntNTy(to.bits))
                                    : c.b.CreateFPToUI(whole, c.b.getIntNTy(to.bits));
  const double past_greatest = std::ldexp(1.0, to.bits - to.is_signed());
  converted = c.b.CreateSelect(c.b.CreateFCmpOGE(whole, ConstantFP::get(real, past_greatest)),
                               c.b.getInt(greatest_of(to)), converted);
  converted = c.b.CreateSelect(c.b.CreateFCmpOLE(whole, ConstantFP::get(real, to.is_signed() ? -past_greatest : 0)),
                               c.b.getInt(least_of(to)), converted);
  const APInt for_nan = real->isDoubleTy() || to.bits == 64 ? APInt::getSignMask(to.bits) : APInt(to.bits, 0);
  return c.b.CreateSelect(c.b.CreateFCmpUNO(whole, whole), c.b.getInt(for_nan), converted);
}

void pack_integers(Context& c) {
  c.take_one({"sat"});
  const Type to = c.take_type("u8 s8 u16 s16"), from = c.take_type("s32");
  Value* high = between_integers(c, c.read(1, from), from, to, true);
  Value* both = c.pack({between_integers(c, c.read(2, from), from, to, true), high});
  c.write(to.bits == 16 ? both : c.pack({both, c.lane_of(c.read(3, c.take_type("b32")), 16, 0)}));
}

class RealConversion {
public:
  RealConversion(Context& c, Type to, Type from) : c_(c), to_(to.lane()), from_(from) {
    constexpr Intrinsic::ID to_whole[] = {Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::ceil, Intrinsic::floor};
    if (!to.is_real() || to == from) {
      const std::initializer_list<std::string_view> names{"rni", "rzi", "rpi", "rmi"};
      if (const int chosen = to.is_real() ? c.take_any(names) : c.take_one(names); chosen >= 0)
        whole_ = to_whole[chosen];
    } else {
      rounding_ = to.kind == Type::tensor_real && c.take("rna") ? Rounding::nearest_away : take_rounding(c);
    }
    flushes_ = c.take("ftz");
    saturates_ = c.take("sat");
    rectifies_ = to.is_real() && c.take("relu");
    keeps_finite_ = to.is_real() && to != f32 && to != f64 && c.take("satfinite");
  }

  Value* apply(Value* bits) {
    Value* x = from_.is_real() ? widened(c_, bits, from_, flushes_ && from_ == f32)
                               : from_integer(c_, bits, from_, to_, rounding_);
    if (whole_ != Intrinsic::not_intrinsic) x = c_.b.CreateUnaryIntrinsic(whole_, x);
    if (!to_.is_real()) return to_integer(c_, x, to_);
    x = resized(x);
    if (saturates_) x = saturated(c_, x);
    if (rectifies_) x = call_real(c_, "rectify", x);
    if (keeps_finite_) x = call_real(c_, "clamp", {x, ConstantFP::get(x->getType(), largest())});
    if (to_.kind == Type::tensor_real) return c_.call("to_tensor", {x, mode(c_, rounding_)});
    bits = narrowed(c_, x, to_, rounding_);
    return flushes_ && to_ == f32 ? flushed(c_, bits, f32) : bits;
  }

private:
  double largest() const { return to_ == f16 ? 65504 : to_ == bf16 ? 0x1.FEp127 : 0x1.FFCp127; }

  Value* resized(Value* x) {
    if (to_ == f64) return c_.b.CreateFPExt(x, c_.b.getDoubleTy());
    if (x->getType()->isFloatTy()) return x;
    if (to_ != f32) return rounded_to_odd(c_, "ff", x);
    return rounding_ == Rounding::nearest ? c_.b.CreateFPTrunc(x, c_.b.getFloatTy())
                                          : rounded(c_, "ff", x, c_.b.getFloatTy(), rounding_);
  }

  Context& c_;
  Type to_, from_;
  Rounding rounding_ = Rounding::nearest;
  Intrinsic::ID whole_ = Intrinsic::not_intrinsic;
  bool flushes_, saturates_, rectifies_, keeps_finite_;
};

void cvt(Context& c) {
  if (c.take("pack")) return pack_integers(c);
  if (any_of(c.modifiers(), [](std::string_view name) { return name.starts_with('e') || name.starts_with("ue"); }))
    c.fail("floats of 8 bits and fewer, which came with Ada and Hopper, are not supported");
  const Type to = c.take_type("u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 tf32 f32 f64");
  const Type from = c.take_type(
      to.lanes == 2 || to.kind == Type::tensor_real ? "f32" : "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64");
  Value* x = c.read(c.operand(1), from, true);
  if (!to.is_real() && !from.is_real())
    return c.write(c.operand(0), between_integers(c, x, from, to, c.take("sat")), true, to.is_signed());
  RealConversion conversion(c, to, from);
  x = conversion.apply(x);
  c.write(c.operand(0), to.lanes == 2 ? c.pack({conversion.apply(c.read(2, from)), x}) : x, true, to.is_signed());
}

constexpr Opcode opcodes[] = {{"cvt", cvt,
                               "Integers, f16, bf16, their pairs, tf32, f32, f64; each rounding; .ftz, .sat, .relu, "
                               ".satfinite; .pack to 8 and 16 bits"}};

} // namespace

std::span<const Opcode> conversion_opcodes() { return opcodes; }

} // namespace spoke::ptx
