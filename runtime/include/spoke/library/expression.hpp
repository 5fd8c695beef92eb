// An element-wise formula over arrays. It is only a description, until one kernel computes all of it.
#pragma once

#include <spoke/library/routine.hpp>

#include <optional>

namespace spoke {

template <class T> class array;

namespace library {

/// The host's side of an array or a formula.
struct extent {
  size_t rows = 0, columns = 0;
  /// Missing for a plain number, which suits any extent.
  std::optional<sycl::queue> queue;
  /// The memory that it reads.
  std::vector<std::shared_ptr<const void>> owners;

  std::string shape() const { return std::to_string(rows) + " x " + std::to_string(columns); }

  void add(const extent& other, const char* operation) {
    if (!other.queue) return;
    if (!queue) {
      *this = other;
      return;
    }
    if (rows != other.rows || columns != other.columns)
      checks(operation).fail("one operand is " + shape() + ", but a later one is " + other.shape());
    if (*queue != *other.queue) checks(operation).fail("the operands are on different queues");
    owners.insert(owners.end(), other.owners.begin(), other.owners.end());
  }
};

} // namespace library

/// It keeps its operands' values as they were when it was written.
template <class At> struct expression {
  using value_type = std::invoke_result_t<const At&, std::size_t>;
  const expression& formula() const { return *this; }

  /// Gives element i, in a kernel.
  At at;
  library::extent extent;
};

namespace library {

template <class T> inline constexpr bool is_array_like = false;
template <class T> inline constexpr bool is_array_like<array<T>> = true;
template <class At> inline constexpr bool is_array_like<expression<At>> = true;
template <class T> inline constexpr bool is_operand = is_array_like<T> || std::is_arithmetic_v<T> || detail::is_half<T>;
template <class... T> using if_formula = detail::require<(is_array_like<T> || ...) && (is_operand<T> && ...)>;

template <class T> struct element_of {
  using type = bool;
};
template <class T> struct element_of<array<T>> : identity<T> {};
template <class At> struct element_of<expression<At>> : identity<typename expression<At>::value_type> {};

template <class T> struct same_everywhere {
  T value;
  T operator()(size_t) const { return value; }
};

/// `2.0 * a` must not turn floats into doubles, which many GPUs lack. So a number takes the arrays' type, unless it is
/// real and they are not.
template <class Element, class T> auto as_expression(const T& operand) {
  if constexpr (!is_array_like<T>) {
    using Own = std::conditional_t<detail::is_floating<T>, float, T>;
    using Number = std::conditional_t<detail::is_floating<Element>, Element, Own>;
    return expression<same_everywhere<Number>>{{static_cast<Number>(operand)}, {}};
  } else {
    return operand.formula();
  }
}

template <class Function, class... At>
auto combine(const char* name, Function function, const expression<At>&... operands) {
  const auto bind = [&](auto... parts) { return [function, parts...](size_t i) { return function(parts(i)...); }; };
  expression<decltype(bind(operands.at...))> result{bind(operands.at...), {}};
  (result.extent.add(operands.extent, name), ...);
  return result;
}

template <class... T> using widest_element = decltype((std::declval<typename element_of<T>::type>() + ... + false));

template <class Function, class... T> auto apply(const char* name, Function function, const T&... operands) {
  return combine(name, function, as_expression<widest_element<T...>>(operands)...);
}

} // namespace library

/// function(a[i], b[i], ...) for each i, as part of the same kernel.
template <class Function, class... T, library::if_formula<T...> = 0> auto map(Function function, const T&... operands) {
  return library::apply("map", function, operands...);
}

#define SPOKE_BINARY(name, formula)                                                                                    \
  template <class A, class B, library::if_formula<A, B> = 0> auto name(const A& left, const B& right) {                \
    return library::apply(#name, [](auto a, auto b) { return formula; }, left, right);                                 \
  }
#define SPOKE_UNARY(name, formula)                                                                                     \
  template <class A, library::if_formula<A> = 0> auto name(const A& operand) {                                         \
    return library::apply(#name, [](auto a) { return formula; }, operand);                                             \
  }
SPOKE_BINARY(operator+, a + b)
SPOKE_BINARY(operator-, a - b)
SPOKE_BINARY(operator*, (a * b))
SPOKE_BINARY(operator/, a / b)
SPOKE_BINARY(operator<, a < b)
SPOKE_BINARY(operator<=, a <= b)
SPOKE_BINARY(operator>, a > b)
SPOKE_BINARY(operator>=, a >= b)
SPOKE_BINARY(operator==, a == b)
SPOKE_BINARY(operator!=, a != b)
SPOKE_BINARY(operator&&, (a && b))
SPOKE_BINARY(operator||, a || b)
SPOKE_BINARY(pow, sycl::pow(a, b))
SPOKE_BINARY(minimum, b < a ? b : a)
SPOKE_BINARY(maximum, a < b ? b : a)
SPOKE_UNARY(operator-, -a)
SPOKE_UNARY(operator!, !a)
SPOKE_UNARY(abs, a <= 0 ? static_cast<decltype(a)>(0 - a) : a)
SPOKE_UNARY(sqrt, sycl::sqrt(a))
SPOKE_UNARY(exp, sycl::exp(a))
SPOKE_UNARY(log, sycl::log(a))
SPOKE_UNARY(sin, sycl::sin(a))
SPOKE_UNARY(cos, sycl::cos(a))
SPOKE_UNARY(tanh, sycl::tanh(a))
SPOKE_UNARY(floor, sycl::floor(a))
#undef SPOKE_BINARY
#undef SPOKE_UNARY

template <class Test, class A, class B, library::if_formula<Test, A, B> = 0>
auto select(const Test& test, const A& if_true, const B& if_false) {
  return library::apply("select", [](bool holds, auto a, auto b) { return holds ? a : b; }, test, if_true, if_false);
}

template <class To, class A, library::if_formula<A> = 0> auto cast(const A& operand) {
  return library::apply("cast", [](auto a) { return static_cast<To>(a); }, operand);
}

} // namespace spoke
