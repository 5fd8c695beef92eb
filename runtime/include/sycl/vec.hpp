// sycl::vec: a short vector, held as a plain array. Most members are in vec_interface, which swizzles share.
#pragma once

#include <spoke/detail/vec_interface.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class DataT, int NumElements>
class vec : public spoke::detail::elementwise::vec_interface<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert((NumElements >= 1 && NumElements <= 4) || NumElements == 8 || NumElements == 16,
                "a vec has 1, 2, 3, 4, 8 or 16 elements; marray takes any number");
  static constexpr std::size_t stored = NumElements == 3 ? 4 : NumElements;
  static constexpr std::size_t alignment = sizeof(DataT) * stored < 64 ? sizeof(DataT) * stored : 64;

  template <class Vec, int... Indices>
  using if_same_shape =
      spoke::detail::require<std::is_same_v<spoke::detail::element_t<Vec>, DataT> && sizeof...(Indices) == NumElements>;

public:
  vec() = default;
  constexpr explicit vec(const DataT& value) : vec(spoke::detail::generate<vec>([&](int) { return value; })) {}

  /// From scalars, vectors and swizzles whose elements add up to NumElements.
  template <class First, class... Rest,
            spoke::detail::require<(sizeof...(Rest) > 0) &&
                                   (spoke::detail::elements_given<First, DataT>() + ... +
                                    spoke::detail::elements_given<Rest, DataT>()) == NumElements> = 0>
  constexpr vec(const First& first, const Rest&... rest) : elements_{} {
    spoke::detail::concatenate(elements_, first, rest...);
  }
  template <class Vec, int... Indices, if_same_shape<Vec, Indices...> = 0>
  constexpr vec(const spoke::detail::elementwise::swizzled_vec<Vec, Indices...>& source)
      : vec(spoke::detail::generate<vec>([&](int i) { return source[i]; })) {}
  template <class Function, int... I>
  constexpr vec(spoke::detail::generate_tag, const Function& function, std::integer_sequence<int, I...>)
      : elements_{static_cast<DataT>(function(I))...} {}

  /// From a swizzle, or from a scalar for every element.
  template <class Source, spoke::detail::require<spoke::detail::elementwise::accepts<vec, Source>()> = 0>
  constexpr vec& operator=(const Source& source) {
    return *this = spoke::detail::generate<vec>([&](int i) { return spoke::detail::elementwise::at<vec>(source, i); });
  }

  constexpr DataT& operator[](int index) { return elements_[index]; }
  constexpr const DataT& operator[](int index) const { return elements_[index]; }

  template <int... Indices> constexpr auto swizzle() {
    return spoke::detail::elementwise::swizzled_vec<vec, vec::template checked<Indices>()...>(*this);
  }
  template <int... Indices> constexpr auto swizzle() const {
    return spoke::detail::elementwise::swizzled_vec<const vec, vec::template checked<Indices>()...>(*this);
  }

private:
  alignas(alignment) DataT elements_[stored];
};

template <class T, class... Rest,
          spoke::detail::require<!spoke::detail::has_elements<T> && (std::is_same_v<T, Rest> && ...)> = 0>
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;
template <class Vec, int... Indices>
vec(spoke::detail::elementwise::swizzled_vec<Vec, Indices...>)
    -> vec<spoke::detail::element_t<Vec>, sizeof...(Indices)>;

} // namespace sycl
