// sycl::span: C++20's view of contiguous elements, for C++17 too.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <class T, std::size_t Extent = dynamic_extent> class span {
  template <class From> static constexpr bool views = std::is_convertible_v<From (*)[], T (*)[]>;
  template <class From, std::size_t N>
  using if_fits =
      std::enable_if_t<views<From> && (Extent == dynamic_extent || N == dynamic_extent || N == Extent), int>;
  template <class Container> using element_of = std::remove_pointer_t<decltype(std::declval<Container&>().data())>;

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <class U = T, if_fits<U, 0> = 0> constexpr span() noexcept {}
  constexpr span(pointer first, size_type count) : data_(first), size_(count) {}
  template <class U, if_fits<U, Extent> = 0>
  constexpr span(U* first, U* last) : data_(first), size_(static_cast<size_type>(last - first)) {}
  template <std::size_t N, if_fits<T, N> = 0> constexpr span(T (&array)[N]) noexcept : data_(array), size_(N) {}
  template <class Container, if_fits<element_of<Container>, Extent> = 0>
  constexpr span(Container&& container) : data_(container.data()), size_(container.size()) {}

  constexpr pointer data() const noexcept { return data_; }
  constexpr size_type size() const noexcept { return Extent == dynamic_extent ? size_ : Extent; }
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(T); }
  constexpr bool empty() const noexcept { return size() == 0; }

  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }
  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  constexpr span<T> first(size_type count) const { return {data_, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }
  template <std::size_t Count> constexpr span<T, Count> first() const { return {data_, Count}; }
  template <std::size_t Count> constexpr span<T, Count> last() const { return {end() - Count, Count}; }
  template <std::size_t Offset, std::size_t Count = dynamic_extent> constexpr auto subspan() const {
    constexpr std::size_t rest = Extent == dynamic_extent ? dynamic_extent : Extent - Offset;
    return span<T, Count == dynamic_extent ? rest : Count>(data_ + Offset, subspan(Offset, Count).size());
  }

private:
  pointer data_ = nullptr;
  size_type size_ = 0;
};

template <class T, std::size_t N> span(T (&)[N]) -> span<T, N>;
template <class T, std::size_t N> span(std::array<T, N>&) -> span<T, N>;
template <class T, std::size_t N> span(const std::array<T, N>&) -> span<const T, N>;
template <class T> span(T*, T*) -> span<T>;
template <class Container> span(Container&) -> span<std::remove_pointer_t<decltype(std::declval<Container&>().data())>>;

template <class T, std::size_t N> auto as_bytes(span<T, N> elements) noexcept {
  return span<const std::byte, N == dynamic_extent ? N : N * sizeof(T)>(
      reinterpret_cast<const std::byte*>(elements.data()), elements.size_bytes());
}

template <class T, std::size_t N, std::enable_if_t<!std::is_const_v<T>, int> = 0>
auto as_writable_bytes(span<T, N> elements) noexcept {
  return span<std::byte, N == dynamic_extent ? N : N * sizeof(T)>(reinterpret_cast<std::byte*>(elements.data()),
                                                                  elements.size_bytes());
}

} // namespace sycl
