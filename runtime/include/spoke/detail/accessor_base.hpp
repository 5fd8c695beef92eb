// The members that every kind of accessor has: sizes, subscripts and iterators.
#pragma once

#include <spoke/detail/accessor_window.hpp>
#include <spoke/detail/box_iterator.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {
template <class T, access::address_space Space> class atomic;
template <class T, int Dimensions, class AllocatorT> class buffer;
} // namespace sycl

namespace spoke::detail {

template <class T>
inline constexpr sycl::access_mode default_mode =
    std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write;

template <class T, sycl::access_mode Mode>
using accessed = std::conditional_t<Mode == sycl::access_mode::read, const T, T>;

/// An accessor of no dimensions is one element of a buffer of one.
template <int Dimensions> inline constexpr int rank_of = Dimensions == 0 ? 1 : Dimensions;

/// A read-only accessor can be made from one of the same elements that reads or also writes.
template <class From, sycl::access_mode FromMode, class To, sycl::access_mode ToMode>
inline constexpr bool accessor_converts =
    std::is_same_v<const From, const To> &&
    (FromMode == ToMode || (FromMode == sycl::access_mode::read_write && ToMode == sycl::access_mode::read));

/// The box that an accessor to elements of type Value has in a buffer.
template <class Value, class Element, int Rank, class Allocator>
buffer_box<Rank> box_in(const sycl::buffer<Element, Rank, Allocator>& source, const sycl::range<Rank>& range,
                        const sycl::id<Rank>& offset, const sycl::property_list& properties) {
  static_assert(std::is_same_v<const Value, const Element>, "an accessor must have its buffer's element type");
  static_assert(std::is_const_v<Value> || !std::is_const_v<Element>, "a buffer of const elements can only be read");
  return {source.get_range(), range, offset, properties.has_property<sycl::property::no_init>()};
}

template <int Dimensions, class Buffer> sycl::range<rank_of<Dimensions>> whole_range(const Buffer& source) {
  if constexpr (Dimensions == 0)
    return source.size() == 0 ? 0 : 1;
  else
    return source.get_range();
}

// A namespace of their own keeps Spoke's functions out of a user's argument-dependent lookup.
namespace accessors {

/// What a subscript gives: a reference or, in the deprecated atomic mode, a sycl::atomic.
template <class Value, bool Atomic, sycl::access::address_space Space> struct element_at {
  using type = Value&;
  static type get(Value* address) { return *address; }
};

template <class Value, sycl::access::address_space Space> struct element_at<Value, true, Space> {
  using type = sycl::atomic<Value, Space>;
  static type get(Value* address) { return type(sycl::multi_ptr<Value, Space>(address)); }
};

template <class Value, class Element> struct accessor_row {
  typename Element::type operator[](std::size_t index) const { return Element::get(first + index); }
  Value* first;
};

template <class Value, class Element> struct accessor_slice {
  accessor_row<Value, Element> operator[](std::size_t index) const { return {first + index * pitch}; }
  Value* first;
  std::size_t pitch;
};

template <class Value, int Dimensions, class Window, bool Atomic = false> class accessor_base {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0 to 3 dimensions");
  static constexpr int rank = rank_of<Dimensions>;
  using element = element_at<Value, Atomic, Window::space>;
  template <class T> using iterator_over = std::conditional_t<Window::is_dense, T*, box_iterator<T, rank>>;

public:
  using value_type = Value;
  using reference = Value&;
  using const_reference = const Value&;
  using iterator = iterator_over<Value>;
  using const_iterator = iterator_over<const Value>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return state_.range.size(); }
  size_type byte_size() const noexcept { return size() * sizeof(Value); }
  size_type max_size() const noexcept { return __PTRDIFF_MAX__ / sizeof(Value); }
  bool empty() const noexcept { return size() == 0; }
  std::size_t get_size() const { return byte_size(); }
  std::size_t get_count() const { return size(); }
  sycl::range<rank> get_range() const { return state_.range; }

  operator std::conditional_t<Dimensions == 0, typename element::type, no_conversion>() const {
    if constexpr (Dimensions == 0)
      return element::get(first());
    else
      return {};
  }

  typename element::type operator[](sycl::id<rank> index) const {
    static_assert(Dimensions > 0, "an accessor of no dimensions takes no subscript; use it as its element");
    return element::get(first() + linearize(index, state_.pitches()));
  }
  template <bool WithOffset> typename element::type operator[](const sycl::item<rank, WithOffset>& work_item) const {
    return (*this)[work_item.get_id()];
  }
  decltype(auto) operator[](std::size_t index) const {
    static_assert(Dimensions > 0, "an accessor of no dimensions takes no subscript; use it as its element");
    if constexpr (rank == 1) {
      return element::get(first() + index);
    } else if constexpr (rank == 2) {
      return accessor_row<Value, element>{first() + index * state_.pitches()[1]};
    } else {
      const sycl::range<3>& pitches = state_.pitches();
      return accessor_slice<Value, element>{first() + index * pitches[1] * pitches[2], pitches[2]};
    }
  }

  iterator begin() const noexcept {
    if constexpr (Window::is_dense)
      return first();
    else
      return {first(), state_.range, state_.pitches()};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  SPOKE_PROPERTIES_FROM(state_.no_init ? sycl::property_list(sycl::no_init) : sycl::property_list())

protected:
  SPOKE_IDENTIFIED_BY(accessor_base, state_.identity())

  accessor_base() = default;
  explicit accessor_base(Window window) : state_(std::move(window)) {}

  Value* first() const noexcept { return static_cast<Value*>(state_.first()); }
  /// The start of the buffer, even for a ranged accessor.
  Value* origin() const noexcept { return first() - linearize(state_.offset, state_.extent); }

  Window state_;
};

} // namespace accessors

using accessors::accessor_base;

} // namespace spoke::detail

/// Assignment to the element of an accessor of no dimensions.
#define SPOKE_ASSIGNS_TO_ELEMENT(Class)                                                                                \
  template <int D = Dimensions, spoke::detail::require<D == 0 && !std::is_const_v<value_type>> = 0>                    \
  const Class& operator=(const value_type& value) const {                                                              \
    *this->first() = value;                                                                                            \
    return *this;                                                                                                      \
  }                                                                                                                    \
  template <int D = Dimensions, spoke::detail::require<D == 0 && !std::is_const_v<value_type>> = 0>                    \
  const Class& operator=(value_type&& value) const {                                                                   \
    *this->first() = std::move(value);                                                                                 \
    return *this;                                                                                                      \
  }
