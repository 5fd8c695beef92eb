// Treats scalars, vec, swizzles and marray alike: as a number of elements of one type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <spoke/detail/require.hpp>
#include <type_traits>
#include <utility>

namespace spoke::detail {

/// Whether the type is a number. sycl::half adds itself.
template <class T> inline constexpr bool is_number = std::is_arithmetic_v<T>;

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t, std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
template <std::size_t Bytes> using unsigned_of_size = std::make_unsigned_t<signed_of_size<Bytes>>;

template <class T> struct scalar_shape {
  static constexpr bool is_array = false;
  static constexpr std::size_t count = 1;
  using element = T;
  /// The type that holds such elements by value.
  using value = T;
  /// The same shape with other elements.
  template <class Other> using with = Other;
  /// What a comparison gives, and its element for true.
  using mask = bool;
  static constexpr bool truth = true;
};

/// A class with elements names its shape, which has the members above, as spoke_shape.
template <class T, class = void> struct shape : scalar_shape<T> {};
template <class T> struct shape<T, std::void_t<typename T::spoke_shape>> : T::spoke_shape {};

template <class T> inline constexpr bool has_elements = shape<T>::is_array;
template <class T> using element_t = typename shape<T>::element;
template <class T> using value_t = typename shape<T>::value;
template <class T> using mask_t = typename shape<T>::mask;
template <class T, class Element> using with_element_t = typename shape<T>::template with<Element>;

/// What an array converts to: its element if it has only one, and nothing usable otherwise.
struct not_a_scalar {};
template <class T, std::size_t N> using sole_element_t = std::conditional_t<N == 1, T, not_a_scalar>;

/// Element i of an operand. An operand with one element, as a scalar, stands for all of them.
template <class T> constexpr decltype(auto) component(const T& operand, [[maybe_unused]] int i) {
  if constexpr (has_elements<T>)
    return operand[shape<T>::count == 1 ? 0 : i];
  else
    return operand;
}

template <std::size_t Count> using indices = std::make_integer_sequence<int, static_cast<int>(Count)>;
struct generate_tag {};

// The two loops over elements are pack expansions, which leave nothing for a loop unroller to do.

/// The Result whose element i is function(i).
template <class Result, class Function> constexpr Result generate(const Function& function) {
  if constexpr (has_elements<Result>)
    return Result(generate_tag{}, function, indices<shape<Result>::count>{});
  else
    return static_cast<Result>(function(0));
}

template <class Function, int... I>
constexpr void for_each_index(const Function& function, std::integer_sequence<int, I...>) {
  [[maybe_unused]] const bool in_order[] = {(function(I), true)...};
}
template <std::size_t Count, class Function> constexpr void for_each_index(const Function& function) {
  for_each_index(function, indices<Count>{});
}

/// The comparison result for values of type T whose element i is predicate(i).
template <class T, class Predicate> constexpr mask_t<T> generate_mask(const Predicate& predicate) {
  return generate<mask_t<T>>([&](int i) { return predicate(i) ? shape<T>::truth : element_t<mask_t<T>>{}; });
}

/// How many elements a constructor's argument gives to an array of Element. Negative if it is not a valid argument.
template <class Argument, class Element> constexpr long elements_given() {
  if constexpr (has_elements<Argument> && std::is_same_v<element_t<Argument>, Element>)
    return shape<Argument>::count;
  else
    return std::is_convertible_v<const Argument&, Element> ? 1 : -(1L << 32);
}

/// Lays scalars and arrays end to end.
template <class Element, class... Arguments> constexpr void concatenate(Element* out, const Arguments&... arguments) {
  const auto append = [&out](const auto& argument) {
    using type = std::decay_t<decltype(argument)>;
    if constexpr (has_elements<type> && std::is_same_v<element_t<type>, Element>)
      for_each_index<shape<type>::count>([&](int i) { *out++ = argument[i]; });
    else
      *out++ = static_cast<Element>(argument);
  };
  (append(arguments), ...);
}

} // namespace spoke::detail
