// sycl::half: the IEEE 754 16-bit floating-point type.
#pragma once

#include <functional>
#include <iosfwd>
#include <limits>
#include <spoke/detail/elements.hpp>

namespace sycl {

class half {
  template <class T> using if_arithmetic = spoke::detail::require<std::is_arithmetic_v<T>>;
  /// As among built-in types, an integer operand becomes half and a wider floating-point operand wins.
  template <class T> using common = std::conditional_t<std::is_floating_point_v<T>, T, half>;
  template <class T> using comparable = std::common_type_t<T, float>;

public:
  half() = default;
  constexpr half(float value) : value_(static_cast<_Float16>(value)) {}
  template <class T, spoke::detail::require<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>> = 0>
  constexpr half(T value) : value_(static_cast<_Float16>(value)) {}

  constexpr operator float() const { return static_cast<float>(value_); }

// Float has over twice the digits, so computing in it and rounding again gives the correctly rounded result.
#define SPOKE_ARITHMETIC(op)                                                                                           \
  friend constexpr half operator op(half a, half b) { return static_cast<float>(a) op static_cast<float>(b); }         \
  template <class T, if_arithmetic<T> = 0> friend constexpr common<T> operator op(half a, T b) {                       \
    return static_cast<common<T>>(a) op static_cast<common<T>>(b);                                                     \
  }                                                                                                                    \
  template <class T, if_arithmetic<T> = 0> friend constexpr common<T> operator op(T a, half b) {                       \
    return static_cast<common<T>>(a) op static_cast<common<T>>(b);                                                     \
  }                                                                                                                    \
  constexpr half& operator op## = (half other) { return *this = *this op other; }
  SPOKE_ARITHMETIC(+)
  SPOKE_ARITHMETIC(-)
  SPOKE_ARITHMETIC(*)
  SPOKE_ARITHMETIC(/)
#undef SPOKE_ARITHMETIC

#define SPOKE_COMPARISON(op)                                                                                           \
  friend constexpr bool operator op(half a, half b) { return static_cast<float>(a) op static_cast<float>(b); }         \
  template <class T, if_arithmetic<T> = 0> friend constexpr bool operator op(half a, T b) {                            \
    return static_cast<comparable<T>>(a) op static_cast<comparable<T>>(b);                                             \
  }                                                                                                                    \
  template <class T, if_arithmetic<T> = 0> friend constexpr bool operator op(T a, half b) {                            \
    return static_cast<comparable<T>>(a) op static_cast<comparable<T>>(b);                                             \
  }
  SPOKE_COMPARISON(==)
  SPOKE_COMPARISON(!=)
  SPOKE_COMPARISON(<)
  SPOKE_COMPARISON(>)
  SPOKE_COMPARISON(<=)
  SPOKE_COMPARISON(>=)
#undef SPOKE_COMPARISON

  constexpr half operator+() const { return *this; }
  constexpr half operator-() const { return -static_cast<float>(*this); }
  constexpr half& operator++() { return *this += 1.0F; }
  constexpr half& operator--() { return *this -= 1.0F; }
  constexpr half operator++(int) {
    const half old = *this;
    ++*this;
    return old;
  }
  constexpr half operator--(int) {
    const half old = *this;
    --*this;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, half& value) {
    float wide = 0;
    if (in >> wide) value = wide;
    return in;
  }

private:
  _Float16 value_;
};

} // namespace sycl

namespace spoke::detail {

template <> inline constexpr bool is_number<sycl::half> = true;

template <class T> inline constexpr bool is_half = std::is_same_v<T, sycl::half>;
template <class T>
inline constexpr bool is_floating = std::is_same_v<T, float> || std::is_same_v<T, double> || is_half<T>;

/// The type in which functions of T are computed. Half uses float, which every device has.
template <class T> using widened_t = std::conditional_t<is_half<T>, float, T>;

} // namespace spoke::detail

template <> struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept { return std::hash<float>()(value); }
};

template <> struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return 0x1p-14F; }
  static constexpr sycl::half max() noexcept { return 65504.0F; }
  static constexpr sycl::half lowest() noexcept { return -65504.0F; }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr sycl::half round_error() noexcept { return 0.5F; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr sycl::half infinity() noexcept { return __builtin_huge_valf(); }
  static constexpr sycl::half quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr sycl::half signaling_NaN() noexcept { return __builtin_bit_cast(_Float16, std::uint16_t{0x7d00}); }
};
