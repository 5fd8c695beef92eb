// Arithmetic for generated kernels that is defined for all operands, on integers of any width.
#pragma once

#include "tests/differential/harness/case.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace differential {

using u128 = unsigned __int128;
using s128 = __int128;
template <unsigned Bits> using ubits = unsigned _BitInt(Bits);
template <unsigned Bits> using sbits = _BitInt(Bits);

template <class T> struct UnsignedOf : std::make_unsigned<T> {};
template <> struct UnsignedOf<u128> : std::type_identity<u128> {};
template <> struct UnsignedOf<s128> : std::type_identity<u128> {};
template <unsigned Bits> struct UnsignedOf<ubits<Bits>> : std::type_identity<ubits<Bits>> {};
template <unsigned Bits> struct UnsignedOf<sbits<Bits>> : std::type_identity<ubits<Bits>> {};
template <class T> using Unsigned = typename UnsignedOf<T>::type;
/// An unsigned type to compute in. Narrow standard types would be promoted to int, which can overflow.
template <class T> using Wrapping = std::conditional_t<std::is_same_v<decltype(+T()), int>, u32, Unsigned<T>>;

template <class T> constexpr bool is_float = std::is_floating_point_v<T>;
template <class T> constexpr bool is_signed = T(-1) < T(0);
template <class T> constexpr u32 bits = __builtin_popcountg(Unsigned<T>(-1));
template <class T> constexpr T highest = T(Unsigned<T>(-1) >> int{is_signed<T>});
template <class T> constexpr T lowest = T(~highest<T>);

template <class T> T add(T a, T b) { return T(Wrapping<T>(a) + Wrapping<T>(b)); }
template <class T> T subtract(T a, T b) { return T(Wrapping<T>(a) - Wrapping<T>(b)); }
template <class T> T multiply(T a, T b) { return T(Wrapping<T>(a) * Wrapping<T>(b)); }
template <class T> T negate(T a) { return subtract(T(0), a); }

template <class T> bool can_divide(T a, T b) { return b != T(0) && !(is_signed<T> && a == lowest<T> && b == T(-1)); }
template <class T> T divide(T a, T b) { return can_divide(a, b) ? T(a / b) : a; }
template <class T> T modulo(T a, T b) { return can_divide(a, b) ? T(a % b) : a; }

template <class T> T shift_left(T a, u32 by) { return T(Wrapping<T>(a) << by % bits<T>); }
template <class T> T shift_right(T a, u32 by) { return T(a >> by % bits<T>); }

template <class T> T funnel_right(T high, T low, u32 by) {
  by %= bits<T>;
  return by == 0 ? low : T(Wrapping<T>(high) << (bits<T> - by) | Unsigned<T>(low) >> by);
}

template <class T> T rotate_left(T a, u32 by) {
  by %= bits<T>;
  return T(Wrapping<T>(a) << by | Unsigned<T>(a) >> (bits<T> - by) % bits<T>);
}

template <class T> T count_ones(T a) { return T(__builtin_popcountg(Unsigned<T>(a))); }
template <class T> T leading_zeros(T a) { return T(__builtin_clzg(Unsigned<T>(a), int{bits<T>})); }
template <class T> T trailing_zeros(T a) { return T(__builtin_ctzg(Unsigned<T>(a), int{bits<T>})); }
template <class T> T reverse_bits(T a) { return T(__builtin_elementwise_bitreverse(ubits<bits<T>>(a))); }

template <class T> T swap_bytes(T a) {
  if constexpr (bits<T> <= 16) return T(__builtin_bswap16(u16(a)));
  if constexpr (bits<T> <= 32) return T(__builtin_bswap32(u32(a)));
  return T(__builtin_bswap64(u64(a)));
}

template <class T> bool add_overflows(T a, T b) { return __builtin_add_overflow(a, b, &a); }
template <class T> bool subtract_overflows(T a, T b) { return __builtin_sub_overflow(a, b, &a); }

template <class T> bool multiply_overflows(T a, T b) {
  // Clang has no signed form above 128 bits.
  using Checked = std::conditional_t<(bits<T> > 128), Unsigned<T>, T>;
  Checked product;
  return __builtin_mul_overflow(Checked(a), Checked(b), &product);
}

// These use the type's own operators, so the optimiser knows that signed results do not wrap.
template <class T> T checked_add(T a, T b) { return add_overflows(a, b) ? b : T(a + b); }
template <class T> T checked_subtract(T a, T b) { return subtract_overflows(a, b) ? b : T(a - b); }
template <class T> T checked_multiply(T a, T b) {
  if constexpr (bits<T> > 128) return multiply(a, b);
  return multiply_overflows(a, b) ? b : T(a * b);
}

template <class T> T multiply_high(T a, T b) {
  if constexpr (bits<T> > 100) return multiply(a, b);
  using Double = std::conditional_t<is_signed<T>, sbits<2 * bits<T>>, ubits<2 * bits<T>>>;
  return T(Double(a) * Double(b) >> bits<T>);
}

template <class T> T saturating_add(T a, T b) { return __builtin_elementwise_add_sat(a, b); }
template <class T> T saturating_subtract(T a, T b) { return __builtin_elementwise_sub_sat(a, b); }

template <class T> T smaller(T a, T b) { return b < a ? b : a; }
template <class T> T larger(T a, T b) { return a < b ? b : a; }
template <class T> T absolute(T a) { return a < T(0) ? negate(a) : a; }
template <class T> T distance_between(T a, T b) { return a < b ? subtract(b, a) : subtract(a, b); }
template <class T> T three_way(T a, T b) { return T(a < b ? -1 : a != b); }

template <class To, class From> To saturate(From a) {
  if constexpr (bits<From> > bits<To>) {
    if constexpr (is_signed<From>) a = larger(a, From(lowest<To>));
    a = smaller(a, From(highest<To>));
  }
  return To(a);
}

/// Hides a value from the optimiser.
template <class T> T opaque(T a) {
  volatile T hidden = a;
  return hidden;
}

/// A NaN's sign and payload differ between machines.
template <class T> T canonical(T a) {
  if constexpr (is_float<T>) return std::isnan(a) ? std::numeric_limits<T>::quiet_NaN() : a;
  return a;
}

/// Neither a signalling NaN nor minus zero, on which fmin and fmax may differ.
template <class T> T quiet(T a) { return canonical(a) + T(0); }
/// Has one place in the order of all such values.
template <class T> T ordered(T a) { return std::isnan(a) ? T(1) : a + T(0); }

template <class Float, class T> Float to_float(T a) {
  if constexpr (sizeof(Float) == 4 && bits<T> > 127) a >>= bits<T> - 127;
  return Float(a);
}

template <class T, class Float> T to_integer(Float a) {
  constexpr Float limit = [] {
    const u32 exponent = std::min<u32>(bits<T> - is_signed<T>, std::numeric_limits<Float>::max_exponent - 1);
    Float power = 1;
    for (u32 bit = 0; bit < exponent; ++bit) power *= 2;
    return power;
  }();
  return a < limit && a > (is_signed<T> ? -limit : Float(-1)) ? T(a) : T(1);
}

template <class To, class From> To convert(From a) {
  if constexpr (is_float<From> == is_float<To> || std::is_same_v<From, bool>)
    return To(a);
  else if constexpr (is_float<From>)
    return to_integer<To>(a);
  else
    return to_float<To>(a);
}

} // namespace differential
