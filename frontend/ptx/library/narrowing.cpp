// Floats worked out in integers: the narrow formats, and division and square root where a driver's are not exact.
#include "frontend/ptx/library/library.hpp"

namespace spoke::ptx {
namespace {

constexpr u32 sign_bit = 1U << 31, infinity = 0x7F800000, hidden_bit = 1U << 23;

u32 bits_of(float x) { return __builtin_bit_cast(u32, x); }

/// Drops `count` bits, from 1 to 31, off a magnitude below 2^31.
u32 shortened(u32 magnitude, u32 count, bool is_negative, Rounding rounding) {
  const u32 half = 1U << (count - 1);
  const bool is_outward = rounding == (is_negative ? Rounding::down : Rounding::up);
  const u32 bias = rounding == Rounding::nearest        ? half - 1 + (magnitude >> count & 1)
                   : rounding == Rounding::nearest_away ? half
                   : is_outward                         ? 2 * half - 1
                                                        : 0;
  return (magnitude + bias) >> count;
}

/// For the formats with a float's range.
u32 with_fewer_digits(float x, u32 dropped, Rounding rounding) {
  const u32 sign = bits_of(x) & sign_bit, magnitude = bits_of(x) ^ sign;
  return magnitude > infinity ? ~sign_bit >> dropped
                              : sign >> dropped | shortened(magnitude, dropped, sign != 0, rounding);
}

/// A finite magnitude that is not zero, as `digits` * 2^`exponent`, with the hidden bit's place set.
struct Parts {
  u32 digits;
  int exponent;
};

Parts parts_of(u32 magnitude) {
  if (magnitude >= hidden_bit) return {magnitude % hidden_bit + hidden_bit, static_cast<int>(magnitude >> 23) - 150};
  const int shift = __builtin_clz(magnitude) - 8;
  return {magnitude << shift, -149 - shift};
}

/// The nearest float's magnitude. There are at least 26 digits, of which the last stands for all that follow.
u32 nearest_to(u32 digits, int exponent) {
  const int spare = 8 - __builtin_clz(digits), biased = exponent + spare + 150;
  if (biased >= 255) return infinity;
  const u32 kept = shortened(digits, smaller(spare + (biased < 1 ? 1 - biased : 0), 31), false, Rounding::nearest);
  return biased < 1 ? kept : (biased - 1) * hidden_bit + kept;
}

bool is_ordinary(u32 magnitude) { return magnitude - 1 < infinity - 1; }

} // namespace

extern "C" {

u32 ptx_to_brain(float x, Rounding rounding) { return with_fewer_digits(x, 16, rounding); }
u32 ptx_to_tensor(float x, Rounding rounding) { return with_fewer_digits(x, 13, rounding) << 13; }

u32 ptx_to_half(float x, Rounding rounding) {
  constexpr u32 least_normal = 113 * hidden_bit, below_65536 = 143 * hidden_bit - 1;
  const u32 sign = bits_of(x) >> 16 & 0x8000, magnitude = bits_of(x) & ~sign_bit;
  if (magnitude >= infinity) return magnitude == infinity ? sign | 0x7C00 : 0x7FFF;
  if (magnitude >= least_normal)
    return sign | shortened(smaller(magnitude, below_65536) - 112 * hidden_bit, 13, sign != 0, rounding);
  const u32 digits = magnitude % hidden_bit + (magnitude >= hidden_bit ? hidden_bit : 0);
  return sign | shortened(digits, smaller(126 - (magnitude >> 23), 31U), sign != 0, rounding);
}

float ptx_clamp32(float x, float limit) { return x > limit ? limit : x < -limit ? -limit : x; }

float ptx_exact_quotient32(float a, float b) {
  const u32 above = bits_of(a) & ~sign_bit, below = bits_of(b) & ~sign_bit;
  if (!is_ordinary(above) || !is_ordinary(below)) return a / b;
  const Parts dividend = parts_of(above), divisor = parts_of(below);
  const u64 raised = u64{dividend.digits} << 27;
  const u32 digits = raised / divisor.digits;
  const u32 magnitude =
      nearest_to(digits | (u64{digits} * divisor.digits != raised), dividend.exponent - divisor.exponent - 27);
  return __builtin_bit_cast(float, magnitude | ((bits_of(a) ^ bits_of(b)) & sign_bit));
}

float ptx_exact_root32(float x) {
  if (!is_ordinary(bits_of(x))) return __builtin_elementwise_sqrt(x);
  const Parts parts = parts_of(bits_of(x));
  const int shift = 30 + (parts.exponent & 1);
  const u64 raised = u64{parts.digits} << shift;
  // One of Newton's steps makes the driver's guess right, or one too large.
  const u64 guess = static_cast<u32>(__builtin_elementwise_sqrt(static_cast<float>(raised)));
  u64 root = (guess + raised / guess) / 2;
  root -= root * root > raised;
  return __builtin_bit_cast(float, nearest_to(root | (root * root != raised), (parts.exponent - shift) / 2));
}
}

} // namespace spoke::ptx
