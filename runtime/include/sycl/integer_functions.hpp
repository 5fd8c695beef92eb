// The integer functions, apart from those in common_functions.hpp.
#pragma once

#include <spoke/detail/builtin_arguments.hpp>

namespace spoke::detail {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

/// Holds any product of two T plus a third. For the host only.
template <class T> using exact_t = std::conditional_t<std::is_signed_v<T>, int128, uint128>;

template <class T> inline constexpr int bit_count = 8 * sizeof(T);
template <class T> constexpr std::make_unsigned_t<T> as_unsigned(T x) {
  return static_cast<std::make_unsigned_t<T>>(x);
}

template <class T, class Exact> constexpr T saturate(Exact x) {
  using limits = std::numeric_limits<T>;
  return x > Exact{limits::max()} ? limits::max() : x < Exact{limits::min()} ? limits::min() : static_cast<T>(x);
}

template <class T> constexpr int leading_zeros(T x) {
  if (x == 0) return bit_count<T>;
  if constexpr (sizeof(T) == 8)
    return __builtin_clzll(as_unsigned(x));
  else
    return __builtin_clz(as_unsigned(x)) - (32 - bit_count<T>);
}

template <class T> constexpr int trailing_zeros(T x) {
  if (x == 0) return bit_count<T>;
  return sizeof(T) == 8 ? __builtin_ctzll(as_unsigned(x)) : __builtin_ctz(static_cast<unsigned>(as_unsigned(x)));
}

template <class T> constexpr int set_bits(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(as_unsigned(x))
                        : __builtin_popcount(static_cast<unsigned>(as_unsigned(x)));
}

template <class T> constexpr T rotate_left(T x, T count) {
  constexpr unsigned mask = bit_count<T> - 1;
  const auto left = static_cast<unsigned>(as_unsigned(count));
  return static_cast<T>(as_unsigned(x) << (left & mask) | as_unsigned(x) >> (-left & mask));
}

} // namespace spoke::detail

namespace sycl {

#define SPOKE_INTEGER(count, name, ...) SPOKE_ELEMENTWISE(integer_t, count, name, static_cast<T>(__VA_ARGS__))
#define SPOKE_BY_SIGN(count, name, ...)                                                                                \
  SPOKE_INTEGER(count, name,                                                                                           \
                !SPOKE_ON_DEVICE()    ? static_cast<T>(__VA_ARGS__)                                                    \
                : std::is_signed_v<T> ? SPOKE_BUILTIN(T, "ocl.s_" #name, SPOKE_OPERANDS_##count)                       \
                                      : SPOKE_BUILTIN(T, "ocl.u_" #name, SPOKE_OPERANDS_##count))

SPOKE_BY_SIGN(2, add_sat, spoke::detail::saturate<T>(spoke::detail::int128{x} + y))
SPOKE_BY_SIGN(2, sub_sat, spoke::detail::saturate<T>(spoke::detail::int128{x} - y))
SPOKE_BY_SIGN(3, mad_sat, spoke::detail::saturate<T>(spoke::detail::exact_t<T>{x} * y + z))
SPOKE_BY_SIGN(2, mul_hi, (spoke::detail::exact_t<T>{x} * y) >> spoke::detail::bit_count<T>)
SPOKE_BY_SIGN(2, mul24, spoke::detail::exact_t<T>{x} * y)
SPOKE_BY_SIGN(3, mad24, spoke::detail::exact_t<T>{x} * y + z)

SPOKE_INTEGER(3, mad_hi, spoke::detail::as_unsigned(sycl::mul_hi(x, y)) + spoke::detail::as_unsigned(z))
SPOKE_INTEGER(2, abs_diff, spoke::detail::as_unsigned(x < y ? y : x) - spoke::detail::as_unsigned(x < y ? x : y))
SPOKE_INTEGER(2, hadd, (x >> 1) + (y >> 1) + (x & y & 1))
SPOKE_INTEGER(2, rhadd, (x >> 1) + (y >> 1) + ((x | y) & 1))
SPOKE_INTEGER(2, rotate, spoke::detail::rotate_left(x, y))
SPOKE_INTEGER(1, clz, spoke::detail::leading_zeros(x))
SPOKE_INTEGER(1, ctz, spoke::detail::trailing_zeros(x))
SPOKE_INTEGER(1, popcount, spoke::detail::set_bits(x))
#undef SPOKE_BY_SIGN
#undef SPOKE_INTEGER

/// Joins two halves into an integer of twice the width, with the sign of the upper one.
template <class High, class Low, class Half = spoke::detail::element_t<spoke::detail::integer_t<1, High>>>
constexpr auto upsample(High high, Low low) {
  static_assert(sizeof(Half) <= 4, "upsample takes integers of 8, 16 or 32 bits");
  using bits = spoke::detail::unsigned_of_size<2 * sizeof(Half)>;
  using whole = std::conditional_t<std::is_signed_v<Half>, std::make_signed_t<bits>, bits>;
  return spoke::detail::generate<spoke::detail::with_element_t<spoke::detail::common_t<High>, whole>>([&](int i) {
    const bits upper = spoke::detail::as_unsigned(spoke::detail::argument_at<Half>(high, i));
    return upper << spoke::detail::bit_count<Half> |
           spoke::detail::as_unsigned(spoke::detail::argument_at<Half>(low, i));
  });
}

} // namespace sycl
