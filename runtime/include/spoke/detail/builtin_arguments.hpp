// Works out the type of a call to a built-in function, and applies its scalar form to each element.
//
// The built-in functions are variadic templates. That keeps them to one cheap declaration each, lets arguments mix as
// they do in pow(x, 2), and makes them lose to the standard library's overloads, so an unqualified call is never
// ambiguous.
#pragma once

#include <spoke/detail/device_builtin.hpp>
#include <spoke/detail/elements.hpp>
#include <sycl/half.hpp>

namespace spoke::detail {

struct number_probe {
  static signed char match(signed char);
  static unsigned char match(unsigned char);
  static short match(short);
  static unsigned short match(unsigned short);
  static int match(int);
  static unsigned match(unsigned);
  static long match(long);
  static unsigned long match(unsigned long);
  static long long match(long long);
  static unsigned long long match(unsigned long long);
  static float match(float);
  static double match(double);
  template <class = void> static sycl::half match(sycl::half);
  static void match(...);
};

/// The value that an argument stands for: a number, a vec or an marray. Enumerations and classes such as id<1> and
/// atomic_ref give the number that they convert to. Anything else gives void.
template <class T, class = void> struct operand {
  using type = void;
};
template <class T> struct operand<T, std::enable_if_t<is_number<element_t<T>>>> {
  using type = value_t<T>;
};
template <class T>
struct operand<
    T, std::enable_if_t<!is_number<element_t<T>>, std::void_t<decltype(number_probe::match(std::declval<T>()))>>> {
  using type = decltype(number_probe::match(std::declval<T>()));
};

template <class T> struct type_tag {
  using type = T;
};

/// Arrays win over scalars and floating point over integers, so that no argument brings in a double that was not there.
template <class A, class B> constexpr auto combine() {
  if constexpr (std::is_void_v<A> || std::is_void_v<B>)
    return type_tag<void>{};
  else if constexpr (std::is_same_v<A, B> || (has_elements<A> && !has_elements<B>))
    return type_tag<A>{};
  else if constexpr (has_elements<B> && (!has_elements<A> || (shape<A>::count == 1 && shape<B>::count > 1)))
    return type_tag<B>{};
  else if constexpr (has_elements<A>)
    return type_tag<std::conditional_t<shape<B>::count == 1, A, void>>{};
  else
    return type_tag<decltype(std::declval<A>() + std::declval<B>())>{};
}

template <class... Arguments> struct common_operand : type_tag<void> {};
template <class A> struct common_operand<A> : operand<A> {};
template <class A, class B, class... Rest>
struct common_operand<A, B, Rest...>
    : decltype(combine<typename operand<A>::type, typename common_operand<B, Rest...>::type>()) {};
template <class... Arguments> using common_t = typename common_operand<Arguments...>::type;

template <class T> inline constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;

// The result of a call with Count arguments, if its elements are of the right kind.
template <std::size_t Count, class... A>
using floating_t = std::enable_if_t<sizeof...(A) == Count && is_floating<element_t<common_t<A...>>>, common_t<A...>>;
template <std::size_t Count, class... A>
using integer_t = std::enable_if_t<sizeof...(A) == Count && is_integer<element_t<common_t<A...>>>, common_t<A...>>;
template <std::size_t Count, class... A>
using numeric_t = std::enable_if_t<sizeof...(A) == Count && is_number<element_t<common_t<A...>>>, common_t<A...>>;

/// Element i of an argument, in the type in which a Result is computed.
template <class Result, class Argument> constexpr auto argument_at(const Argument& argument, int i) {
  using element = element_t<Result>;
  using number = element_t<typename operand<Argument>::type>;
  return static_cast<widened_t<element>>(static_cast<element>(static_cast<number>(component(argument, i))));
}

template <class Result, class Function, class... Arguments>
constexpr Result map_elements(const Function& function, const Arguments&... arguments) {
  if constexpr (has_elements<Result>)
    return generate<Result>([&](int i) { return function(argument_at<Result>(arguments, i)...); });
  else
    return static_cast<Result>(function(argument_at<Result>(arguments, 0)...));
}

} // namespace spoke::detail

/// Defines a built-in function from an expression in `x`, `y` and `z`, which are elements of type T.
/// The kind is floating_t, integer_t or numeric_t.
#define SPOKE_ELEMENTWISE(kind, count, name, ...)                                                                      \
  template <class... A> constexpr spoke::detail::kind<count, A...> name(A... arguments) {                              \
    using result = spoke::detail::common_t<A...>;                                                                      \
    using T = spoke::detail::widened_t<spoke::detail::element_t<result>>;                                              \
    return spoke::detail::map_elements<result>([](SPOKE_PARAMETERS_##count) -> T { return __VA_ARGS__; },              \
                                               arguments...);                                                          \
  }
#define SPOKE_PARAMETERS_1 T x
#define SPOKE_PARAMETERS_2 T x, T y
#define SPOKE_PARAMETERS_3 T x, T y, T z
#define SPOKE_OPERANDS_1 x
#define SPOKE_OPERANDS_2 x, y
#define SPOKE_OPERANDS_3 x, y, z

/// An OpenCL.std instruction with a result of type T in a kernel, and an expression on the host.
#define SPOKE_INSTRUCTION_OR(name, count, ...)                                                                         \
  (SPOKE_ON_DEVICE() ? SPOKE_BUILTIN(T, "ocl." name, SPOKE_OPERANDS_##count) : static_cast<T>(__VA_ARGS__))
