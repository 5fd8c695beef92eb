// Converts one number to another type in a given rounding mode.
#pragma once

#include <spoke/detail/device_builtin.hpp>
#include <sycl/half.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

} // namespace sycl

namespace spoke::detail {

/// The neighbour of a value that is not NaN, towards positive infinity if `up`.
template <class T> T adjacent(T value, bool up) {
  using bits_type = unsigned_of_size<sizeof(T)>;
  constexpr auto sign = static_cast<bits_type>(bits_type{1} << (8 * sizeof(T) - 1));
  auto bits = __builtin_bit_cast(bits_type, value);
  if ((bits | sign) == sign) bits = up ? bits_type{0} : sign;
  const bool grows = ((bits & sign) == 0) == up;
  return __builtin_bit_cast(T, static_cast<bits_type>(grows ? bits + 1 : bits - 1));
}

/// Corrects the nearest value to the one that a directed mode gives. Exact must hold both without rounding.
template <sycl::rounding_mode Mode, class To, class Exact> To redirect(To nearest, Exact exact) {
  const bool up = Mode == sycl::rounding_mode::rtp || (Mode == sycl::rounding_mode::rtz && exact < 0);
  const auto rounded = static_cast<Exact>(nearest);
  return (up ? rounded < exact : rounded > exact) ? adjacent(nearest, up) : nearest;
}

template <sycl::rounding_mode Mode, class T> T round_to_whole(T x) {
#define SPOKE_ROUND(mode, name)                                                                                        \
  if constexpr (Mode == sycl::rounding_mode::mode)                                                                     \
    return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "ocl." #name, x) : static_cast<T>(__builtin_##name(x));
  SPOKE_ROUND(automatic, rint)
  SPOKE_ROUND(rte, rint)
  SPOKE_ROUND(rtp, ceil)
  SPOKE_ROUND(rtn, floor)
#undef SPOKE_ROUND
  return x;
}

/// A directed conversion to float or double.
template <class To, sycl::rounding_mode Mode, class From> To convert_directed(From x) {
  if (!SPOKE_ON_DEVICE()) return redirect<Mode>(static_cast<To>(x), static_cast<long double>(x));
#define SPOKE_CONVERT(mode)                                                                                            \
  if constexpr (Mode == sycl::rounding_mode::mode) {                                                                   \
    if constexpr (std::is_floating_point_v<From>)                                                                      \
      return SPOKE_BUILTIN(To, "convert.ff." #mode, x);                                                                \
    else if constexpr (std::is_signed_v<From>)                                                                         \
      return SPOKE_BUILTIN(To, "convert.sf." #mode, x);                                                                \
    else                                                                                                               \
      return SPOKE_BUILTIN(To, "convert.uf." #mode, x);                                                                \
  }
  SPOKE_CONVERT(rtz)
  SPOKE_CONVERT(rtp)
  SPOKE_CONVERT(rtn)
#undef SPOKE_CONVERT
}

template <class To, sycl::rounding_mode Mode, class From> To convert(From x) {
  constexpr bool to_nearest = Mode == sycl::rounding_mode::automatic || Mode == sycl::rounding_mode::rte;
  if constexpr (std::is_enum_v<From>) {
    return convert<To, Mode>(static_cast<std::underlying_type_t<From>>(x));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(convert<std::underlying_type_t<To>, Mode>(x));
  } else if constexpr (is_floating<From> && !is_floating<To>) {
    return static_cast<To>(round_to_whole<Mode, widened_t<From>>(x));
  } else if constexpr (!is_floating<To> || to_nearest ||
                       std::numeric_limits<From>::digits <= std::numeric_limits<To>::digits) {
    return static_cast<To>(x);
  } else if constexpr (is_half<To>) {
    // Float holds every integer in the range of half exactly, and keeps the others outside that range.
    using exact = std::conditional_t<std::is_same_v<From, double>, double, float>;
    return redirect<Mode>(To(x), static_cast<exact>(x));
  } else {
    return convert_directed<To, Mode>(x);
  }
}

} // namespace spoke::detail
