// The function objects of reductions and group algorithms, and their identities.
#pragma once

#include <functional>
#include <limits>
#include <spoke/detail/elements.hpp>
#include <type_traits>

namespace sycl {

// These are the standard library's own, so that std::plus and sycl::plus are interchangeable.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

#define SPOKE_FUNCTION_OBJECT(name, expression)                                                                        \
  template <class T = void> struct name {                                                                              \
    constexpr T operator()(const T& x, const T& y) const { return expression; }                                        \
  };                                                                                                                   \
  template <> struct name<void> {                                                                                      \
    using is_transparent = void;                                                                                       \
    template <class T, class U> constexpr auto operator()(const T& x, const U& y) const { return expression; }         \
  };
SPOKE_FUNCTION_OBJECT(logical_and, (x && y))
SPOKE_FUNCTION_OBJECT(logical_or, (x || y))
#undef SPOKE_FUNCTION_OBJECT

template <class T = void> struct minimum;
template <class T = void> struct maximum;

} // namespace sycl

namespace spoke::detail {

/// `condition ? a : b`, element by element if the condition has elements.
template <class Condition, class T> constexpr T choose(const Condition& condition, const T& a, const T& b) {
  if constexpr (has_elements<T>)
    return generate<T>([&](int i) { return condition[i] ? a[i] : b[i]; });
  else
    return condition ? a : b;
}

enum class operation { other, plus, multiplies, bit_and, bit_or, bit_xor, logical_and, logical_or, minimum, maximum };

template <template <class> class Function, class Operation, class T>
inline constexpr bool is_function = std::is_same_v<Operation, Function<T>> || std::is_same_v<Operation, Function<void>>;

/// Which standard operation on T a function object is.
template <class Operation, class T>
inline constexpr operation operation_of =
    is_function<sycl::plus, Operation, T>         ? operation::plus
    : is_function<sycl::multiplies, Operation, T> ? operation::multiplies
    : is_function<sycl::bit_and, Operation, T>    ? operation::bit_and
    : is_function<sycl::bit_or, Operation, T>     ? operation::bit_or
    : is_function<sycl::bit_xor, Operation, T>    ? operation::bit_xor
    : is_function<sycl::logical_and, Operation, T> || is_function<std::logical_and, Operation, T>
        ? operation::logical_and
    : is_function<sycl::logical_or, Operation, T> || is_function<std::logical_or, Operation, T> ? operation::logical_or
    : is_function<sycl::minimum, Operation, T>                                                  ? operation::minimum
    : is_function<sycl::maximum, Operation, T>                                                  ? operation::maximum
                                                                                                : operation::other;

template <class Element> constexpr bool has_identity(operation op) {
  switch (op) {
  case operation::other: return false;
  case operation::bit_and:
  case operation::bit_or:
  case operation::bit_xor: return std::is_integral_v<Element>;
  case operation::logical_and:
  case operation::logical_or: return std::is_same_v<Element, bool>;
  default: return is_number<Element>;
  }
}

template <operation Op, class Element> constexpr Element identity() {
  using limits = std::numeric_limits<Element>;
  if constexpr (Op == operation::multiplies || Op == operation::logical_and)
    return static_cast<Element>(1);
  else if constexpr (Op == operation::bit_and)
    return static_cast<Element>(~0ULL);
  else if constexpr (Op == operation::minimum)
    return limits::has_infinity ? limits::infinity() : limits::max();
  else if constexpr (Op == operation::maximum && limits::has_infinity)
    return -limits::infinity();
  else if constexpr (Op == operation::maximum)
    return limits::lowest();
  else
    return Element{};
}

template <operation Op, class T, bool Known = has_identity<element_t<T>>(Op)> struct identity_holder {};
template <operation Op, class T> struct identity_holder<Op, T, true> {
  static constexpr T value = T(identity<Op, element_t<T>>());
};

} // namespace spoke::detail

namespace sycl {

template <class T> struct minimum {
  constexpr T operator()(const T& x, const T& y) const { return spoke::detail::choose(y < x, y, x); }
};
template <class T> struct maximum {
  constexpr T operator()(const T& x, const T& y) const { return spoke::detail::choose(x < y, y, x); }
};
template <> struct minimum<void> {
  using is_transparent = void;
  template <class T, class U> constexpr auto operator()(const T& x, const U& y) const {
    return minimum<std::common_type_t<T, U>>()(x, y);
  }
};
template <> struct maximum<void> {
  using is_transparent = void;
  template <class T, class U> constexpr auto operator()(const T& x, const U& y) const {
    return maximum<std::common_type_t<T, U>>()(x, y);
  }
};

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity
    : std::bool_constant<spoke::detail::has_identity<spoke::detail::element_t<std::remove_cv_t<AccumulatorT>>>(
          spoke::detail::operation_of<std::remove_cv_t<BinaryOperation>, std::remove_cv_t<AccumulatorT>>)> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v = has_known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct known_identity
    : spoke::detail::identity_holder<
          spoke::detail::operation_of<std::remove_cv_t<BinaryOperation>, std::remove_cv_t<AccumulatorT>>,
          std::remove_cv_t<AccumulatorT>> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v = known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
