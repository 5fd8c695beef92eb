// The common functions. Those that the integer functions share (min, max, clamp, abs) take either kind of number.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/math.hpp>
#include <sycl/vec.hpp>

namespace spoke::detail {

// The integer forms are plain C++, which the optimiser can reason about and turns into the device's instructions.

template <class T> constexpr T clamp(T x, T low, T high) {
  if constexpr (std::is_floating_point_v<T>) {
    return sycl::fmin(sycl::fmax(x, low), high);
  } else {
    const T raised = x < low ? low : x;
    return high < raised ? high : raised;
  }
}

template <class T> constexpr T magnitude(T x) {
  if constexpr (std::is_floating_point_v<T>)
    return sycl::fabs(x);
  else if constexpr (std::is_signed_v<T>)
    return x < 0 ? static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x)) : x;
  else
    return x;
}

/// These have a plain overload, or argument-dependent lookup would take a program's own clamp<half>(x, 0, 1) from it.
template <class... A> inline constexpr bool half_and_others = false;
template <class... Rest> inline constexpr bool half_and_others<sycl::half, Rest...> = !(is_half<Rest> && ...);
template <std::size_t Count, class... A>
using clamped_t = std::enable_if_t<!half_and_others<A...>, numeric_t<Count, A...>>;

/// The specification gives these very steps, so a half is rounded after each.
template <class T> T smooth(T low, T high, T x) {
  const T t = detail::clamp<widened_t<T>>((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

} // namespace spoke::detail

namespace sycl {

SPOKE_ELEMENTWISE(numeric_t, 1, abs, spoke::detail::magnitude(x))
SPOKE_ELEMENTWISE(numeric_t, 2, min, y < x ? y : x)
SPOKE_ELEMENTWISE(numeric_t, 2, max, x < y ? y : x)
SPOKE_ELEMENTWISE(clamped_t, 3, clamp, spoke::detail::clamp(x, y, z))
inline half clamp(half x, half low, half high) { return spoke::detail::clamp<float>(x, low, high); }

// More specialised than std::min and the like, which an unqualified call would otherwise choose.
#define SPOKE_BEFORE_STD(Array, Size)                                                                                  \
  template <class T, Size N> Array<T, N> min(const Array<T, N>& x, const Array<T, N>& y) {                             \
    return sycl::min<Array<T, N>, Array<T, N>>(x, y);                                                                  \
  }                                                                                                                    \
  template <class T, Size N> Array<T, N> max(const Array<T, N>& x, const Array<T, N>& y) {                             \
    return sycl::max<Array<T, N>, Array<T, N>>(x, y);                                                                  \
  }                                                                                                                    \
  template <class T, Size N>                                                                                           \
  Array<T, N> clamp(const Array<T, N>& x, const Array<T, N>& low, const Array<T, N>& high) {                           \
    return sycl::clamp<Array<T, N>, Array<T, N>>(x, low, high);                                                        \
  }
SPOKE_BEFORE_STD(vec, int)
SPOKE_BEFORE_STD(marray, std::size_t)
#undef SPOKE_BEFORE_STD

SPOKE_ELEMENTWISE(floating_t, 1, degrees, static_cast<T>(57.295779513082320877) * x)
SPOKE_ELEMENTWISE(floating_t, 1, radians, static_cast<T>(0.017453292519943295769) * x)
SPOKE_ELEMENTWISE(floating_t, 1, sign, x > 0 ? T{1} : x < 0 ? T{-1} : x == 0 ? x : T{0})
SPOKE_ELEMENTWISE(floating_t, 2, step, y < x ? T{0} : T{1})
SPOKE_ELEMENTWISE(floating_t, 3, mix, x + (y - x) * z)
SPOKE_ELEMENTWISE(floating_t, 3, smoothstep, spoke::detail::smooth<spoke::detail::element_t<result>>(x, y, z))

// For calls that name the array's type, which the specification puts first though its argument comes last.
template <class Array, spoke::detail::require<spoke::detail::has_elements<Array>> = 0>
spoke::detail::value_t<Array> step(spoke::detail::element_t<Array> edge, spoke::detail::as_given<Array> x) {
  return sycl::step(edge, x);
}
template <class Array, spoke::detail::require<spoke::detail::has_elements<Array>> = 0>
spoke::detail::value_t<Array> smoothstep(spoke::detail::element_t<Array> low, spoke::detail::element_t<Array> high,
                                         spoke::detail::as_given<Array> x) {
  return sycl::smoothstep(low, high, x);
}

} // namespace sycl
