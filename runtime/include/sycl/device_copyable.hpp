// Which types may be copied to a device byte by byte.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#define SYCL_DEVICE_COPYABLE 1

namespace sycl {

template <class T> struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<const T[N]> : is_device_copyable<T> {};

template <class T, std::size_t N>
struct is_device_copyable<std::array<T, N>> : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};

template <class T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};

template <class First, class Second>
struct is_device_copyable<std::pair<First, Second>>
    : std::bool_constant<is_device_copyable_v<First> && is_device_copyable_v<Second>> {};

template <class... Types>
struct is_device_copyable<std::tuple<Types...>> : std::bool_constant<(is_device_copyable_v<Types> && ...)> {};

template <class... Types>
struct is_device_copyable<std::variant<Types...>> : std::bool_constant<(is_device_copyable_v<Types> && ...)> {};

} // namespace sycl
