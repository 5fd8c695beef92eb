// The operators of vec, its swizzles and marray.
#pragma once

#include <spoke/detail/elements.hpp>

/// A namespace of their own keeps these templates out of every expression that has no such operand.
namespace spoke::detail::elementwise {

/// Deriving from this brings the operators in, by argument-dependent lookup.
template <class Derived> struct operators {};

/// Whether an array of type A can be combined with B: one of the same shape, or something that converts to an element.
template <class A, class B> constexpr bool accepts() {
  if constexpr (has_elements<A>)
    return std::is_same_v<value_t<A>, value_t<B>> || std::is_convertible_v<const B&, element_t<A>>;
  else
    return false;
}

template <class A, class B>
using result_t =
    value_t<std::enable_if_t<accepts<A, B>() || accepts<B, A>(), std::conditional_t<accepts<A, B>(), A, B>>>;

template <class A> using if_array = require<has_elements<std::decay_t<A>>>;

template <class Result, class Operand> constexpr element_t<Result> at(const Operand& operand, int i) {
  if constexpr (std::is_same_v<value_t<Operand>, Result>)
    return operand[i];
  else
    return static_cast<element_t<Result>>(operand);
}

#define SPOKE_ARITHMETIC(op)                                                                                           \
  template <class A, class B> constexpr result_t<A, B> operator op(const A& a, const B& b) {                           \
    using result = result_t<A, B>;                                                                                     \
    return generate<result>([&](int i) { return at<result>(a, i) op at<result>(b, i); });                              \
  }                                                                                                                    \
  template <class A, class B, require<accepts<std::decay_t<A>, B>()> = 0>                                              \
  constexpr A&& operator op## = (A && a, const B& b) {                                                                 \
    a = a op b;                                                                                                        \
    return static_cast<A&&>(a);                                                                                        \
  }
SPOKE_ARITHMETIC(+)
SPOKE_ARITHMETIC(-)
SPOKE_ARITHMETIC(*)
SPOKE_ARITHMETIC(/)
SPOKE_ARITHMETIC(%)
SPOKE_ARITHMETIC(&)
SPOKE_ARITHMETIC(|)
SPOKE_ARITHMETIC(^)
SPOKE_ARITHMETIC(<<)
SPOKE_ARITHMETIC(>>)
#undef SPOKE_ARITHMETIC

#define SPOKE_COMPARISON(op)                                                                                           \
  template <class A, class B> constexpr mask_t<result_t<A, B>> operator op(const A& a, const B& b) {                   \
    using result = result_t<A, B>;                                                                                     \
    return generate_mask<result>([&](int i) { return at<result>(a, i) op at<result>(b, i); });                         \
  }
SPOKE_COMPARISON(==)
SPOKE_COMPARISON(!=)
SPOKE_COMPARISON(<)
SPOKE_COMPARISON(>)
SPOKE_COMPARISON(<=)
SPOKE_COMPARISON(>=)
SPOKE_COMPARISON(&&)
SPOKE_COMPARISON(||)
#undef SPOKE_COMPARISON

template <class A, if_array<A> = 0> constexpr value_t<A> operator+(const A& a) { return a; }
template <class A, if_array<A> = 0> constexpr value_t<A> operator-(const A& a) {
  return generate<value_t<A>>([&](int i) { return -a[i]; });
}
template <class A, if_array<A> = 0> constexpr value_t<A> operator~(const A& a) {
  // As with a scalar, a bool is promoted first, so its complement is always true.
  if constexpr (std::is_same_v<element_t<A>, bool>)
    return value_t<A>(true);
  else
    return generate<value_t<A>>([&](int i) { return ~a[i]; });
}
template <class A, if_array<A> = 0> constexpr mask_t<A> operator!(const A& a) {
  return generate_mask<A>([&](int i) { return !a[i]; });
}

#define SPOKE_STEP(op, compound)                                                                                       \
  template <class A, if_array<A> = 0> constexpr A&& operator op(A&& a) { return static_cast<A&&>(a) compound 1; }      \
  template <class A, if_array<A> = 0> constexpr value_t<std::decay_t<A>> operator op(A&& a, int) {                     \
    const value_t<std::decay_t<A>> old = a;                                                                            \
    a compound 1;                                                                                                      \
    return old;                                                                                                        \
  }
SPOKE_STEP(++, +=)
SPOKE_STEP(--, -=)
#undef SPOKE_STEP

} // namespace spoke::detail::elementwise
