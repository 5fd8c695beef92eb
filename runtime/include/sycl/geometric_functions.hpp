// The geometric functions, for scalars, vec and marray.
#pragma once

#include <sycl/math.hpp>

namespace spoke::detail {

/// A point in the type in which it is computed.
template <class Point, class Argument> auto widen(const Argument& argument) {
  return generate<with_element_t<Point, widened_t<element_t<Point>>>>(
      [&](int i) { return argument_at<Point>(argument, i); });
}

template <class Point> element_t<Point> dot(const Point& a, const Point& b) {
  element_t<Point> sum = component(a, 0) * component(b, 0);
  if constexpr (shape<Point>::count > 1)
    for_each_index<shape<Point>::count - 1>([&](int i) { sum += a[i + 1] * b[i + 1]; });
  return sum;
}

/// The power of two to scale a point by, given a sum of its squares that may have overflowed or lost digits.
template <class T> T rescaling(T squares) {
  using limits = std::numeric_limits<T>;
  constexpr T large = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p600);
  constexpr T smallest_exact = limits::min() / limits::epsilon();
  return squares < smallest_exact ? large : squares > limits::max() ? 1 / large : 1;
}

template <class Point> element_t<Point> length(const Point& p) {
  const auto squares = detail::dot(p, p);
  const auto scale = rescaling(squares);
  if (scale == 1) return sycl::sqrt(squares);
  return sycl::sqrt(detail::dot<Point>(p * scale, p * scale)) / scale;
}

template <class Point> Point normalize(Point p) {
  using T = element_t<Point>;
  T squares = detail::dot(p, p);
  if (const T scale = rescaling(squares); scale != 1) {
    p *= scale;
    // Infinite elements count as equal, and outweigh all others.
    if (__builtin_isinf(detail::dot(p, p)))
      p = map_elements<Point>([](T x) { return sycl::copysign(T(__builtin_isinf(x) != 0), x); }, p);
    squares = detail::dot(p, p);
    if (squares == 0) return p;
  }
  return p * sycl::rsqrt(squares);
}

} // namespace spoke::detail

namespace sycl {

template <class A, class B, class Point = spoke::detail::floating_t<2, A, B>>
spoke::detail::element_t<Point> dot(A p0, B p1) {
  return spoke::detail::dot(spoke::detail::widen<Point>(p0), spoke::detail::widen<Point>(p1));
}

template <class A, class B, class Point = spoke::detail::floating_t<2, A, B>> Point cross(A p0, B p1) {
  static_assert(Point::size() == 3 || Point::size() == 4, "cross takes vectors of 3 or 4 elements");
  const auto a = spoke::detail::widen<Point>(p0);
  const auto b = spoke::detail::widen<Point>(p1);
  return spoke::detail::generate<Point>([&](int i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    return i == 3 ? 0 : a[j] * b[k] - a[k] * b[j];
  });
}

template <class A, class Point = spoke::detail::floating_t<1, A>> spoke::detail::element_t<Point> length(A p) {
  return spoke::detail::length(spoke::detail::widen<Point>(p));
}

template <class A, class B, class Point = spoke::detail::floating_t<2, A, B>>
spoke::detail::element_t<Point> distance(A p0, B p1) {
  return spoke::detail::length(spoke::detail::widen<Point>(p0) - spoke::detail::widen<Point>(p1));
}

template <class A, class Point = spoke::detail::floating_t<1, A>> Point normalize(A p) {
  const auto unit = spoke::detail::normalize(spoke::detail::widen<Point>(p));
  return spoke::detail::generate<Point>([&](int i) { return spoke::detail::component(unit, i); });
}

// The fast forms leave out the care for overflow and underflow.

template <class A, class Point = spoke::detail::floating_t<1, A>> spoke::detail::element_t<Point> fast_length(A p) {
  return sycl::sqrt(sycl::dot(p, p));
}

template <class A, class B, class Point = spoke::detail::floating_t<2, A, B>>
spoke::detail::element_t<Point> fast_distance(A p0, B p1) {
  return sycl::fast_length(p0 - p1);
}

template <class A, class Point = spoke::detail::floating_t<1, A>> Point fast_normalize(A p) {
  const auto squares = sycl::dot(p, p);
  return squares == 0 ? Point(p) : p * sycl::rsqrt(squares);
}

} // namespace sycl
