// The relational functions. True is `true` for scalars and marray, and all bits set for vec.
#pragma once

#include <spoke/detail/builtin_arguments.hpp>

namespace spoke::detail {

template <class T> constexpr bool top_bit(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return static_cast<std::make_signed_t<T>>(x) < 0;
}

template <class T> constexpr auto bits_of(T x) { return __builtin_bit_cast(unsigned_of_size<sizeof(T)>, x); }

/// The result of any() and all(): int for vec, and otherwise bool.
template <class T>
using verdict_t = std::enable_if_t<std::is_integral_v<element_t<T>>,
                                   std::conditional_t<std::is_same_v<element_t<mask_t<T>>, bool>, bool, int>>;

} // namespace spoke::detail

namespace sycl {

#define SPOKE_RELATIONAL(count, name, ...)                                                                             \
  template <class... A> spoke::detail::mask_t<spoke::detail::floating_t<count, A...>> name(A... arguments) {           \
    using operand = spoke::detail::common_t<A...>;                                                                     \
    using T = spoke::detail::widened_t<spoke::detail::element_t<operand>>;                                             \
    const auto test = [](SPOKE_PARAMETERS_##count) -> bool { return __VA_ARGS__; };                                    \
    return spoke::detail::generate_mask<operand>(                                                                      \
        [&](int i) { return test(spoke::detail::argument_at<operand>(arguments, i)...); });                            \
  }
SPOKE_RELATIONAL(2, isequal, x == y)
SPOKE_RELATIONAL(2, isnotequal, x != y)
SPOKE_RELATIONAL(2, isgreater, x > y)
SPOKE_RELATIONAL(2, isgreaterequal, x >= y)
SPOKE_RELATIONAL(2, isless, x < y)
SPOKE_RELATIONAL(2, islessequal, x <= y)
SPOKE_RELATIONAL(2, islessgreater, __builtin_islessgreater(x, y))
SPOKE_RELATIONAL(2, isordered, !__builtin_isunordered(x, y))
SPOKE_RELATIONAL(2, isunordered, __builtin_isunordered(x, y))
SPOKE_RELATIONAL(1, isfinite, __builtin_isfinite(x))
SPOKE_RELATIONAL(1, isinf, __builtin_isinf(x))
SPOKE_RELATIONAL(1, isnan, __builtin_isnan(x))
SPOKE_RELATIONAL(1, isnormal,
                 __builtin_isfinite(x) &&
                     (x < 0 ? -x : x) >= std::numeric_limits<spoke::detail::element_t<operand>>::min())
SPOKE_RELATIONAL(1, signbit, spoke::detail::top_bit(spoke::detail::bits_of(x)))
#undef SPOKE_RELATIONAL

template <class T> constexpr spoke::detail::verdict_t<T> any(T x) {
  bool found = false;
  spoke::detail::for_each_index<spoke::detail::shape<T>::count>(
      [&](int i) { found |= spoke::detail::top_bit(spoke::detail::component(x, i)); });
  return found;
}

template <class T> constexpr spoke::detail::verdict_t<T> all(T x) {
  bool every = true;
  spoke::detail::for_each_index<spoke::detail::shape<T>::count>(
      [&](int i) { every &= spoke::detail::top_bit(spoke::detail::component(x, i)); });
  return every;
}

/// Each bit from b where that of c is set, and otherwise from a.
template <class A, class B, class C, class Result = spoke::detail::numeric_t<3, A, B, C>>
Result bitselect(A a, B b, C c) {
  using T = spoke::detail::element_t<Result>;
  return spoke::detail::generate<Result>([&](int i) {
    const auto bits = [i](const auto& operand) {
      return spoke::detail::bits_of(static_cast<T>(spoke::detail::component(operand, i)));
    };
    return __builtin_bit_cast(T, static_cast<decltype(bits(a))>((bits(a) & ~bits(c)) | (bits(b) & bits(c))));
  });
}

/// `c ? b : a`. In a vec, the top bit of each element of c decides.
template <class A, class B, class C, class Result = spoke::detail::numeric_t<2, A, B>>
constexpr Result select(A a, B b, C c) {
  using T = spoke::detail::element_t<Result>;
  return spoke::detail::generate<Result>([&](int i) {
    bool second = false;
    if constexpr (std::is_same_v<spoke::detail::element_t<spoke::detail::mask_t<C>>, bool>)
      second = static_cast<bool>(spoke::detail::component(c, i));
    else
      second = spoke::detail::top_bit(c[i]);
    return second ? static_cast<T>(spoke::detail::component(b, i)) : static_cast<T>(spoke::detail::component(a, i));
  });
}

} // namespace sycl
