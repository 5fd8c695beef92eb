// Directed rounding, which OpenCL lacks: compute the nearest result, find on which side the exact one lies, and step.
#include "frontend/ptx/library/library.hpp"

#include <limits>
#include <type_traits>

namespace spoke::ptx {

float scale(float x, int exponent) BUILTIN("ocl.ldexp float");
double scale(double x, int exponent) BUILTIN("ocl.ldexp double");
int exponent_of(float x) BUILTIN("ocl.ilogb float");
int exponent_of(double x) BUILTIN("ocl.ilogb double");

namespace {

template <class T> using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
template <class T> constexpr int digits = std::numeric_limits<T>::digits;

template <class T> Bits<T> bits_of(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> T from_bits(Bits<T> bits) { return __builtin_bit_cast(T, bits); }
template <class T> T fused(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
template <class T> T magnitude(T x) { return __builtin_elementwise_abs(x); }
template <class T> bool is_finite(T x) { return magnitude(x) < std::numeric_limits<T>::infinity(); }
template <class T> bool has_sign(T x) { return bits_of(x) >> (8 * sizeof x - 1) != 0; }

/// `excess` has the sign of the exact result minus `nearest`. It is zero or NaN if there is no difference.
template <class T> T stepped(T nearest, T excess, Rounding rounding) {
  const bool is_above = excess > 0, is_below = excess < 0, is_outward = has_sign(nearest) ? is_below : is_above;
  const bool moves = rounding == Rounding::up     ? is_above
                     : rounding == Rounding::down ? is_below
                     : rounding == Rounding::zero ? (is_above || is_below) && !is_outward
                                                  : (is_above || is_below) && (bits_of(nearest) & 1) == 0;
  return from_bits<T>(bits_of(nearest) + (!moves ? 0 : is_outward ? 1 : -1));
}

/// What `sum`, the rounded a + b, leaves out.
template <class T> T lost_from_sum(T a, T b, T sum) {
  const bool a_is_larger = magnitude(a) >= magnitude(b);
  return (a_is_larger ? b : a) - (sum - (a_is_larger ? a : b));
}

/// A number with the sign of a * b + c - `near`, where `near` is zero or the rounded a * b + c.
template <class T> T excess_of_fused(T a, T b, T c, T near) {
  constexpr T smallest = sizeof(T) == 4 ? 0x1p-60 : 0x1p-800, largest = 1 / smallest;
  if (!is_finite(a) || !is_finite(b) || !is_finite(c)) return 0;
  if (!is_finite(near)) return -near;
  if (a == 0 || b == 0) return c - near;
  // The steps below are exact only if nothing overflows or underflows.
  if (const T size = magnitude(a * b); size < smallest || size > largest || magnitude(c) > largest) {
    const int of_a = exponent_of(a), of_b = exponent_of(b), of_product = of_a + of_b;
    const int lead = c == 0 ? 0 : exponent_of(c) - of_product;
    a = scale(a, -of_a);
    b = scale(b, -of_b);
    if (lead > digits<T> + 4) return c != near ? c - near : a * b;
    // Far below the product, only its sign counts.
    c = scale(c, -of_product - smaller(lead + 3 * digits<T>, 0));
    near = scale(near, -of_product);
  }
  // Boldo and Muller's exact error of a fused multiply-add.
  const T rounded = fused(a, b, c), product = a * b, below_product = fused(a, b, -product);
  const T low = c + below_product, high = product + low;
  const T error = (high - rounded) + lost_from_sum(product, low, high) + lost_from_sum(c, below_product, low);
  return rounded != near ? rounded - near : error;
}

// Rounding down, an exact zero is negative unless all its terms are positive.
template <class T> T add(T a, T b, Rounding rounding) {
  const T sum = a + b;
  const T excess = !is_finite(a) || !is_finite(b) ? 0 : is_finite(sum) ? lost_from_sum(a, b, sum) : -sum;
  const bool is_negative_zero = rounding == Rounding::down && sum == 0 && (has_sign(a) || has_sign(b));
  return is_negative_zero ? T(-0.0) : stepped(sum, excess, rounding);
}

template <class T> T fma(T a, T b, T c, Rounding rounding) {
  const T nearest = fused(a, b, c), excess = excess_of_fused(a, b, c, nearest);
  const bool has_negative_term = has_sign(a) != has_sign(b) || has_sign(c);
  const bool is_negative_zero = rounding == Rounding::down && nearest == 0 && excess == 0 && has_negative_term;
  return is_negative_zero ? T(-0.0) : stepped(nearest, excess, rounding);
}

template <class T> T mul(T a, T b, Rounding rounding) {
  return stepped(a * b, excess_of_fused(a, b, T{0}, a * b), rounding);
}

template <class T> T round_quotient(T nearest, T a, T b, Rounding rounding) {
  if (!is_finite(a) || !is_finite(b) || b == 0) return nearest;
  const T remainder = excess_of_fused(-nearest, b, a, T{0});
  return stepped(nearest, !is_finite(nearest) ? -nearest : has_sign(b) ? -remainder : remainder, rounding);
}

template <class T> T round_root(T nearest, T x, Rounding rounding) {
  return stepped(nearest, excess_of_fused(-nearest, nearest, x, T{0}), rounding);
}

template <class T> T extreme(T a, T b, bool is_max, bool keeps_nan, bool of_magnitudes) {
  const bool is_negative = has_sign(a) != has_sign(b);
  if (of_magnitudes) {
    a = magnitude(a);
    b = magnitude(b);
  }
  T result = __builtin_isnan(b) || (is_max ? a > b : a < b) ? a : b;
  if (a == b) result = from_bits<T>(is_max ? bits_of(a) & bits_of(b) : bits_of(a) | bits_of(b));
  if (keeps_nan ? __builtin_isunordered(a, b) : __builtin_isnan(result)) return from_bits<T>(~Bits<T>{0} >> 1);
  return of_magnitudes && is_negative ? -result : result;
}

} // namespace

#define FOR_TYPE(T, bits)                                                                                              \
  T ptx_add##bits(T a, T b, Rounding rounding) { return add(a, b, rounding); }                                         \
  T ptx_mul##bits(T a, T b, Rounding rounding) { return mul(a, b, rounding); }                                         \
  T ptx_fma##bits(T a, T b, T c, Rounding rounding) { return fma(a, b, c, rounding); }                                 \
  T ptx_round_quotient##bits(T nearest, T a, T b, Rounding rounding) {                                                 \
    return round_quotient(nearest, a, b, rounding);                                                                    \
  }                                                                                                                    \
  T ptx_round_root##bits(T nearest, T x, Rounding rounding) { return round_root(nearest, x, rounding); }               \
  T ptx_extreme##bits(T a, T b, u32 is_max, u32 keeps_nan, u32 of_magnitudes) {                                        \
    return extreme(a, b, is_max, keeps_nan, of_magnitudes);                                                            \
  }                                                                                                                    \
  T ptx_rectify##bits(T x) { return x <= 0 ? 0 : x; }

extern "C" {
FOR_TYPE(float, 32)
FOR_TYPE(double, 64)
}

} // namespace spoke::ptx
