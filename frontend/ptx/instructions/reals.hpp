// What the floating-point instructions share. The 16-bit types are computed as floats.
#pragma once

#include "frontend/ptx/context.hpp"
#include "frontend/ptx/library/modes.hpp"

namespace spoke::ptx {

inline constexpr std::string_view real_types = "f16 f16x2 bf16 bf16x2 f32 f64";

/// `nearest` if there is no such modifier.
Rounding take_rounding(Context& c);

/// The bits of one lane, with a subnormal turned into zero.
Value* flushed(Context& c, Value* bits, Type type);
/// From the bits of one lane to a float or a double.
Value* widened(Context& c, Value* bits, Type type, bool flushes = false);
/// From a float to the bits of one 16-bit lane, or from a float or double to its own bits.
Value* narrowed(Context& c, Value* real, Type type, Rounding rounding = Rounding::nearest);

/// The library function of that name for the first operand's type. It takes and gives reals.
Value* call_real(Context& c, llvm::StringRef name, llvm::ArrayRef<Value*> operands);
/// Clamped to [0, 1], with NaN as 0.
Value* saturated(Context& c, Value* real);

inline Value* as_bits(Context& c, Value* real) {
  return c.b.CreateBitCast(real, c.b.getIntNTy(real->getType()->getScalarSizeInBits()));
}
inline Value* mode(Context& c, Rounding rounding) { return c.number(static_cast<unsigned>(rounding)); }

} // namespace spoke::ptx
