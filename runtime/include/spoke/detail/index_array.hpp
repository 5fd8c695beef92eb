// The storage and the operators that sycl::id and sycl::range share.
#pragma once

#include <cstddef>
#include <spoke/detail/require.hpp>
#include <type_traits>

namespace spoke::detail {

template <class T>
inline constexpr bool is_index_scalar =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>);

struct no_conversion {};

/// What an id or an item converts to: size_t in one dimension, and nothing usable otherwise. A conversion template
/// would not do, as it cannot go on to int or serve as a subscript.
template <int Dimensions> using scalar_index = std::conditional_t<Dimensions == 1, std::size_t, no_conversion>;

/// A namespace of its own keeps the rest of spoke::detail out of users' argument-dependent lookups.
namespace indexing {

template <class Derived, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const { return values_[dimension]; }
  constexpr std::size_t& operator[](int dimension) { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const { return values_[dimension]; }

  friend constexpr bool operator==(const Derived& a, const Derived& b) {
    return a[0] == b[0] && a[middle] == b[middle] && a[last] == b[last];
  }
  friend constexpr bool operator!=(const Derived& a, const Derived& b) { return !(a == b); }

// The scalar forms are templates so that they match exactly, and beat the built-in operators that id<1> can reach.
#define SPOKE_BINARY(op)                                                                                               \
  friend constexpr Derived operator op(const Derived& a, const Derived& b) {                                           \
    return make(a[0] op b[0], a[middle] op b[middle], a[last] op b[last]);                                             \
  }                                                                                                                    \
  template <class T, require<is_index_scalar<T>> = 0> friend constexpr Derived operator op(const Derived& a, T b) {    \
    return a op filled(b);                                                                                             \
  }                                                                                                                    \
  template <class T, require<is_index_scalar<T>> = 0> friend constexpr Derived operator op(T a, const Derived& b) {    \
    return filled(a) op b;                                                                                             \
  }
#define SPOKE_COMPOUND(op)                                                                                             \
  SPOKE_BINARY(op)                                                                                                     \
  friend constexpr Derived& operator op## = (Derived & a, const Derived& b) { return a = a op b; }                     \
  template <class T, require<is_index_scalar<T>> = 0> friend constexpr Derived& operator op## = (Derived & a, T b) {   \
    return a = a op filled(b);                                                                                         \
  }
  SPOKE_COMPOUND(+)
  SPOKE_COMPOUND(-)
  SPOKE_COMPOUND(*)
  SPOKE_COMPOUND(/)
  SPOKE_COMPOUND(%)
  SPOKE_COMPOUND(<<)
  SPOKE_COMPOUND(>>)
  SPOKE_COMPOUND(&)
  SPOKE_COMPOUND(|)
  SPOKE_COMPOUND(^)
  SPOKE_BINARY(&&)
  SPOKE_BINARY(||)
  SPOKE_BINARY(<)
  SPOKE_BINARY(>)
  SPOKE_BINARY(<=)
  SPOKE_BINARY(>=)
#undef SPOKE_COMPOUND
#undef SPOKE_BINARY

  friend constexpr Derived operator+(const Derived& a) { return a; }
  friend constexpr Derived operator-(const Derived& a) { return 0 - a; }
  friend constexpr Derived& operator++(Derived& a) { return a += 1; }
  friend constexpr Derived& operator--(Derived& a) { return a -= 1; }
  friend constexpr Derived operator++(Derived& a, int) { return (a += 1) - 1; }
  friend constexpr Derived operator--(Derived& a, int) { return (a -= 1) + 1; }

protected:
  constexpr index_array() = default;
  template <class... Values>
  constexpr explicit index_array(std::size_t first, Values... rest) : values_{first, rest...} {}

private:
  // Three valid subscripts in any number of dimensions, so that no operator needs a loop.
  static constexpr int middle = Dimensions / 2;
  static constexpr int last = Dimensions - 1;

  static constexpr Derived make(std::size_t at_first, std::size_t at_middle, std::size_t at_last) {
    Derived result;
    result[0] = at_first;
    result[middle] = at_middle;
    result[last] = at_last;
    return result;
  }
  template <class T> static constexpr Derived filled(T scalar) {
    const auto value = static_cast<std::size_t>(scalar);
    return make(value, value, value);
  }

  std::size_t values_[Dimensions] = {};
};

} // namespace indexing

using indexing::index_array;

} // namespace spoke::detail
