// The members that sycl::vec and its swizzles share.
#pragma once

#include <spoke/detail/convert.hpp>
#include <spoke/detail/elementwise_operators.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class DataT, int NumElements> class vec;

} // namespace sycl

namespace spoke::detail::elementwise {

template <class T, int N> struct vec_shape {
  static constexpr bool is_array = true;
  static constexpr std::size_t count = N;
  using element = T;
  using value = sycl::vec<T, N>;
  template <class Other> using with = sycl::vec<Other, N>;
  using mask = with<signed_of_size<sizeof(T)>>;
  static constexpr signed_of_size<sizeof(T)> truth = -1;
};

/// Derived has operator[] and swizzle<...>().
template <class Derived, class T, int N> class vec_interface : public operators<Derived> {
public:
  using spoke_shape = vec_shape<T, N>;
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  static constexpr std::size_t get_count() { return size(); }
  static constexpr std::size_t get_size() { return byte_size(); }

  constexpr operator sole_element_t<T, N>() const {
    if constexpr (N == 1)
      return self()[0];
    else
      return {};
  }

  template <class ConvertT, sycl::rounding_mode Mode = sycl::rounding_mode::automatic>
  sycl::vec<ConvertT, N> convert() const {
    return generate<sycl::vec<ConvertT, N>>([&](int i) { return detail::convert<ConvertT, Mode>(self()[i]); });
  }
  template <class AsT> AsT as() const {
    static_assert(sizeof(AsT) == byte_size(), "vec::as needs a type of the same size");
    return __builtin_bit_cast(AsT, sycl::vec<T, N>(self()));
  }

  // Offsets count whole vectors of N elements.
  void load(std::size_t offset, const T* from) {
    self() = generate<sycl::vec<T, N>>([&](int i) { return from[offset * N + i]; });
  }
  void store(std::size_t offset, T* to) const {
    const sycl::vec<T, N> value = self();
    for_each_index<N>([&](int i) { to[offset * N + i] = value[i]; });
  }
  template <sycl::access::address_space Space, sycl::access::decorated Decoration>
  void load(std::size_t offset, sycl::multi_ptr<const T, Space, Decoration> from) {
    load(offset, from.get());
  }
  template <sycl::access::address_space Space, sycl::access::decorated Decoration>
  void store(std::size_t offset, sycl::multi_ptr<T, Space, Decoration> to) const {
    store(offset, to.get());
  }

#define SPOKE_ELEMENT(name, index)                                                                                     \
  constexpr decltype(auto) name() { return self()[checked<index>()]; }                                                 \
  constexpr decltype(auto) name() const { return self()[checked<index>()]; }
  SPOKE_ELEMENT(x, 0)
  SPOKE_ELEMENT(y, 1)
  SPOKE_ELEMENT(z, 2)
  SPOKE_ELEMENT(w, 3)
  SPOKE_ELEMENT(r, 0)
  SPOKE_ELEMENT(g, 1)
  SPOKE_ELEMENT(b, 2)
  SPOKE_ELEMENT(a, 3)
  SPOKE_ELEMENT(s0, 0)
  SPOKE_ELEMENT(s1, 1)
  SPOKE_ELEMENT(s2, 2)
  SPOKE_ELEMENT(s3, 3)
  SPOKE_ELEMENT(s4, 4)
  SPOKE_ELEMENT(s5, 5)
  SPOKE_ELEMENT(s6, 6)
  SPOKE_ELEMENT(s7, 7)
  SPOKE_ELEMENT(s8, 8)
  SPOKE_ELEMENT(s9, 9)
  SPOKE_ELEMENT(sA, 10)
  SPOKE_ELEMENT(sB, 11)
  SPOKE_ELEMENT(sC, 12)
  SPOKE_ELEMENT(sD, 13)
  SPOKE_ELEMENT(sE, 14)
  SPOKE_ELEMENT(sF, 15)
#undef SPOKE_ELEMENT

#define SPOKE_HALF(name, first, step)                                                                                  \
  constexpr auto name() { return half_of<first, step>(self(), indices<(N + 1) / 2>{}); }                               \
  constexpr auto name() const { return half_of<first, step>(self(), indices<(N + 1) / 2>{}); }
  SPOKE_HALF(lo, 0, 1)
  SPOKE_HALF(hi, (N + 1) / 2, 1)
  SPOKE_HALF(even, 0, 2)
  SPOKE_HALF(odd, 1, 2)
#undef SPOKE_HALF

#ifdef SYCL_SIMPLE_SWIZZLES
// Every name of two to four letters. A macro cannot expand itself, so each length has its own.
#define SPOKE_NAMED(name, ...)                                                                                         \
  constexpr auto name() { return self().template swizzle<__VA_ARGS__>(); }                                             \
  constexpr auto name() const { return self().template swizzle<__VA_ARGS__>(); }
#define SPOKE_LENGTH4(p, c, ...) SPOKE_NAMED(p, __VA_ARGS__) SPOKE_NAMED(c, __VA_ARGS__)
#define SPOKE_LENGTH3(p, c, ...)                                                                                       \
  SPOKE_LENGTH4(p, c, __VA_ARGS__)                                                                                     \
  SPOKE_LENGTH4(p##x, c##r, __VA_ARGS__, 0)                                                                            \
  SPOKE_LENGTH4(p##y, c##g, __VA_ARGS__, 1)                                                                            \
  SPOKE_LENGTH4(p##z, c##b, __VA_ARGS__, 2) SPOKE_LENGTH4(p##w, c##a, __VA_ARGS__, 3)
#define SPOKE_LENGTH2(p, c, ...)                                                                                       \
  SPOKE_LENGTH4(p, c, __VA_ARGS__)                                                                                     \
  SPOKE_LENGTH3(p##x, c##r, __VA_ARGS__, 0)                                                                            \
  SPOKE_LENGTH3(p##y, c##g, __VA_ARGS__, 1)                                                                            \
  SPOKE_LENGTH3(p##z, c##b, __VA_ARGS__, 2) SPOKE_LENGTH3(p##w, c##a, __VA_ARGS__, 3)
#define SPOKE_LENGTH1(p, c, index)                                                                                     \
  SPOKE_LENGTH2(p##x, c##r, index, 0)                                                                                  \
  SPOKE_LENGTH2(p##y, c##g, index, 1) SPOKE_LENGTH2(p##z, c##b, index, 2) SPOKE_LENGTH2(p##w, c##a, index, 3)
  SPOKE_LENGTH1(x, r, 0)
  SPOKE_LENGTH1(y, g, 1)
  SPOKE_LENGTH1(z, b, 2)
  SPOKE_LENGTH1(w, a, 3)
#undef SPOKE_LENGTH1
#undef SPOKE_LENGTH2
#undef SPOKE_LENGTH3
#undef SPOKE_LENGTH4
#undef SPOKE_NAMED
#endif

protected:
  template <int Index> static constexpr int checked() {
    static_assert(Index >= 0 && Index < N, "the vec has no such element");
    return Index;
  }

private:
  constexpr Derived& self() { return static_cast<Derived&>(*this); }
  constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }

  /// Three elements count as four, of which the last is undefined: the half's first element stands in for it.
  template <int First, int Step, class Self, int... I>
  static constexpr auto half_of(Self& whole, std::integer_sequence<int, I...>) {
    return whole.template swizzle<(First + I * Step < N ? First + I * Step : First)...>();
  }
};

/// Some elements of a vec, by reference. Vec may be const.
template <class Vec, int... Indices>
class swizzled_vec : public vec_interface<swizzled_vec<Vec, Indices...>, element_t<Vec>, sizeof...(Indices)> {
  static constexpr int count = sizeof...(Indices);
  using value = sycl::vec<element_t<Vec>, count>;

  static constexpr int source_index(int i) {
    constexpr std::uint64_t four_bits_each = [] {
      std::uint64_t packed = 0;
      int shift = -4;
      ((packed |= std::uint64_t{Indices} << (shift += 4)), ...);
      return packed;
    }();
    return static_cast<int>(four_bits_each >> (4 * i) & 15);
  }

public:
  constexpr explicit swizzled_vec(Vec& whole) : whole_(whole) {}
  swizzled_vec(const swizzled_vec&) = default;

  constexpr auto& operator[](int i) const { return whole_[source_index(i)]; }
  template <int... Chosen> constexpr auto swizzle() const {
    return swizzled_vec<Vec, source_index(swizzled_vec::template checked<Chosen>())...>(whole_);
  }

  // Each assignment takes a copy first, since the source may overlap.
  constexpr swizzled_vec& operator=(value source) {
    // Backwards, so that the undefined element of a three-element half is overwritten.
    for_each_index<count>([&](int i) { (*this)[count - 1 - i] = source[count - 1 - i]; });
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns from a copy.
  constexpr swizzled_vec& operator=(const swizzled_vec& source) { return *this = value(source); }
  template <class Source, require<accepts<value, Source>()> = 0>
  constexpr swizzled_vec& operator=(const Source& source) {
    return *this = generate<value>([&](int i) { return elementwise::at<value>(source, i); });
  }

private:
  Vec& whole_;
};

} // namespace spoke::detail::elementwise
