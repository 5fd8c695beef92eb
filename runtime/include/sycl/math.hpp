// The maths functions, for float, double and half, and for vec and marray of them.
#pragma once

#include <spoke/detail/builtin_arguments.hpp>
#include <spoke/detail/convert.hpp>
#include <spoke/detail/host_math.hpp>

namespace sycl {

#define SPOKE_MATH(count, name, ...)                                                                                   \
  SPOKE_ELEMENTWISE(floating_t, count, name, SPOKE_INSTRUCTION_OR(#name, count, __VA_ARGS__))
#define SPOKE_LIBM(count, name)                                                                                        \
  SPOKE_MATH(count, name,                                                                                              \
             sizeof(T) == 4 ? __builtin_##name##f(SPOKE_OPERANDS_##count) : __builtin_##name(SPOKE_OPERANDS_##count))

SPOKE_LIBM(1, acos)
SPOKE_LIBM(1, acosh)
SPOKE_LIBM(1, asin)
SPOKE_LIBM(1, asinh)
SPOKE_LIBM(1, atan)
SPOKE_LIBM(1, atanh)
SPOKE_LIBM(1, cbrt)
SPOKE_LIBM(1, ceil)
SPOKE_LIBM(1, cos)
SPOKE_LIBM(1, cosh)
SPOKE_LIBM(1, erf)
SPOKE_LIBM(1, erfc)
SPOKE_LIBM(1, exp)
SPOKE_LIBM(1, exp2)
SPOKE_LIBM(1, expm1)
SPOKE_LIBM(1, floor)
SPOKE_LIBM(1, lgamma)
SPOKE_LIBM(1, log)
SPOKE_LIBM(1, log10)
SPOKE_LIBM(1, log1p)
SPOKE_LIBM(1, log2)
SPOKE_LIBM(1, logb)
SPOKE_LIBM(1, rint)
SPOKE_LIBM(1, round)
SPOKE_LIBM(1, sin)
SPOKE_LIBM(1, sinh)
SPOKE_LIBM(1, sqrt)
SPOKE_LIBM(1, tan)
SPOKE_LIBM(1, tanh)
SPOKE_LIBM(1, tgamma)
SPOKE_LIBM(1, trunc)
SPOKE_LIBM(2, atan2)
SPOKE_LIBM(2, copysign)
SPOKE_LIBM(2, fdim)
SPOKE_LIBM(2, fmax)
SPOKE_LIBM(2, fmin)
SPOKE_LIBM(2, fmod)
SPOKE_LIBM(2, hypot)
SPOKE_LIBM(2, pow)
SPOKE_LIBM(2, remainder)
SPOKE_LIBM(3, fma)

SPOKE_MATH(1, fabs, __builtin_fabs(x))
SPOKE_MATH(1, acospi, __builtin_acosl(x) / spoke::detail::host_math::pi)
SPOKE_MATH(1, asinpi, __builtin_asinl(x) / spoke::detail::host_math::pi)
SPOKE_MATH(1, atanpi, __builtin_atanl(x) / spoke::detail::host_math::pi)
SPOKE_MATH(2, atan2pi, __builtin_atan2l(x, y) / spoke::detail::host_math::pi)
SPOKE_MATH(1, cospi, spoke::detail::host_math::cospi(x))
SPOKE_MATH(1, sinpi, spoke::detail::host_math::sinpi(x))
SPOKE_MATH(1, tanpi, spoke::detail::host_math::sinpi(x) / spoke::detail::host_math::cospi(x))
SPOKE_MATH(1, exp10, __builtin_pow(10, x))
SPOKE_MATH(1, rsqrt, 1 / __builtin_sqrt(x))
SPOKE_MATH(2, powr, spoke::detail::host_math::powr(x, y))
SPOKE_MATH(2, maxmag, spoke::detail::host_math::maxmag(x, y))
SPOKE_MATH(2, minmag, spoke::detail::host_math::minmag(x, y))
SPOKE_MATH(3, mad, (x * y) + z)
#undef SPOKE_LIBM
#undef SPOKE_MATH

template <class... A> spoke::detail::floating_t<2, A...> nextafter(A... arguments) {
  using result = spoke::detail::common_t<A...>;
  using element = spoke::detail::element_t<result>;
  const auto next = [](element x, element y) {
    if (x < y || x > y) return spoke::detail::adjacent(x, x < y);
    return x == y ? y : x + y;
  };
  return spoke::detail::map_elements<result>(next, arguments...);
}

// Where the arguments differ in kind, an empty pack keeps the function less specialised than the standard library's.

#define SPOKE_WITH_INT(name, ...)                                                                                      \
  template <class X, class Int, class... None>                                                                         \
  spoke::detail::floating_t<1, X, None...> name(X base, Int exponent, None...) {                                       \
    using result = spoke::detail::common_t<X>;                                                                         \
    using T = spoke::detail::widened_t<spoke::detail::element_t<result>>;                                              \
    return spoke::detail::generate<result>([&](int i) {                                                                \
      const T x = spoke::detail::argument_at<result>(base, i);                                                         \
      const int y = spoke::detail::argument_at<int>(exponent, i);                                                      \
      return SPOKE_INSTRUCTION_OR(#name, 2, __VA_ARGS__);                                                              \
    });                                                                                                                \
  }
SPOKE_WITH_INT(ldexp, __builtin_ldexp(x, y))
SPOKE_WITH_INT(pown, __builtin_pow(x, y))
SPOKE_WITH_INT(rootn, spoke::detail::host_math::rootn(x, y))
#undef SPOKE_WITH_INT

template <class... A> spoke::detail::with_element_t<spoke::detail::floating_t<1, A...>, int> ilogb(A... argument) {
  using operand = spoke::detail::common_t<A...>;
  return spoke::detail::generate<spoke::detail::with_element_t<operand, int>>([&](int i) {
    const auto x = spoke::detail::argument_at<operand>(argument..., i);
    // Drivers differ on these two, and a program compares with the host's FP_ILOGB0 and FP_ILOGBNAN.
    if (x == 0 || __builtin_isnan(x)) return std::numeric_limits<int>::min();
    return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(int, "ocl.ilogb", x) : __builtin_ilogb(x);
  });
}

/// A quiet NaN with the code in its significand: half, float or double for a code of 16, 32 or 64 bits.
template <class Code, class Bits = spoke::detail::element_t<spoke::detail::integer_t<1, Code>>> auto nan(Code code) {
  using T = std::conditional_t<sizeof(Bits) == 2, half, std::conditional_t<sizeof(Bits) == 4, float, double>>;
  return spoke::detail::generate<spoke::detail::with_element_t<spoke::detail::common_t<Code>, T>>([&](int i) {
    const auto quiet = __builtin_bit_cast(Bits, std::numeric_limits<T>::quiet_NaN());
    return __builtin_bit_cast(T, static_cast<Bits>(quiet | spoke::detail::argument_at<Bits>(code, i)));
  });
}

} // namespace sycl

namespace spoke::detail {

/// Applies function(second&, elements...), and stores the second results through a plain pointer or a multi_ptr.
/// Second is int, or void for the type of the elements.
template <class Result, class Second, class Pointer, class Function, class... Arguments>
Result map_with_second_result(Pointer out, const Function& function, const Arguments&... arguments) {
  using stored = std::conditional_t<std::is_void_v<Second>, element_t<Result>, Second>;
  widened_t<stored> seconds[shape<Result>::count] = {};
  const auto result = generate<Result>([&](int i) {
    widened_t<stored> second{};
    const auto first = function(second, argument_at<Result>(arguments, i)...);
    seconds[i] = second;
    return first;
  });
  *out = generate<with_element_t<Result, stored>>([&](int i) { return seconds[i]; });
  return result;
}

} // namespace spoke::detail

namespace sycl {

/// Defines a function with a second result from the body of a lambda of `x` and `second`. A call with a scalar may
/// name the pointer's type alone, which takes the last form.
#define SPOKE_TWO_RESULTS(name, Second, ...)                                                                           \
  template <class X, class Pointer, class... None>                                                                     \
  spoke::detail::floating_t<1, X, None...> name(X argument, Pointer out, None...) {                                    \
    using result = spoke::detail::common_t<X>;                                                                         \
    using T = spoke::detail::widened_t<spoke::detail::element_t<result>>;                                              \
    return spoke::detail::map_with_second_result<result, Second>(out, [](auto& second, T x)->T __VA_ARGS__, argument); \
  }                                                                                                                    \
  template <class Pointer, class X>                                                                                    \
  spoke::detail::floating_t<1, X> name(X argument, spoke::detail::as_given<Pointer> out) {                             \
    return sycl::name(argument, out);                                                                                  \
  }

SPOKE_TWO_RESULTS(sincos, void, {
  if (SPOKE_ON_DEVICE()) return SPOKE_BUILTIN(T, "ocl.sincos", x, &second);
  second = sycl::cos(x);
  return sycl::sin(x);
})

SPOKE_TWO_RESULTS(frexp, int, {
  return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "ocl.frexp", x, &second) : static_cast<T>(__builtin_frexp(x, &second));
})

SPOKE_TWO_RESULTS(modf, void, {
  second = sycl::trunc(x);
  return sycl::copysign(x == second ? T{0} : x - second, x);
})

SPOKE_TWO_RESULTS(fract, void, {
  constexpr T below_one = 1 - static_cast<T>(std::numeric_limits<spoke::detail::element_t<result>>::epsilon()) / 2;
  second = sycl::floor(x);
  if (x == 0 || __builtin_isinf(x)) return sycl::copysign(T{0}, x);
  return x - second > below_one ? below_one : x - second;
})

SPOKE_TWO_RESULTS(lgamma_r, int, {
  // Gamma is negative between an odd negative number and the next whole number.
  const T whole = sycl::floor(x);
  const bool negative = x == 0 ? __builtin_signbit(x) : x < 0 && x != whole && sycl::floor(whole / 2) * 2 != whole;
  second = negative ? -1 : 1;
  return sycl::lgamma(x);
})
#undef SPOKE_TWO_RESULTS

template <class X, class Y, class Pointer, class... None>
spoke::detail::floating_t<2, X, Y, None...> remquo(X dividend, Y divisor, Pointer quotient, None...) {
  using result = spoke::detail::common_t<X, Y>;
  using T = spoke::detail::widened_t<spoke::detail::element_t<result>>;
  const auto divide = [](int& second, T x, T y) {
    return SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "ocl.remquo", x, y, &second)
                             : static_cast<T>(spoke::detail::host_math::remquo(x, y, &second));
  };
  return spoke::detail::map_with_second_result<result, int>(quotient, divide, dividend, divisor);
}
template <class Pointer, class X, class Y>
spoke::detail::floating_t<2, X, Y> remquo(X dividend, Y divisor, spoke::detail::as_given<Pointer> quotient) {
  return sycl::remquo(dividend, divisor, quotient);
}

} // namespace sycl
