// sycl::item: a work-item of a kernel launched over a range.
#pragma once

#include <spoke/detail/work_item.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  template <bool Offset = WithOffset, spoke::detail::require<Offset> = 0>
  constexpr item(const item<Dimensions, false>& other) : id_(other.get_id()), range_(other.get_range()) {}

  constexpr id<Dimensions> get_id() const { return id_; }
  constexpr std::size_t get_id(int dimension) const { return id_[dimension]; }
  constexpr std::size_t operator[](int dimension) const { return id_[dimension]; }
  constexpr range<Dimensions> get_range() const { return range_; }
  constexpr std::size_t get_range(int dimension) const { return range_[dimension]; }
  constexpr id<Dimensions> get_offset() const { return offset_; }
  constexpr std::size_t get_offset(int dimension) const { return offset_[dimension]; }
  constexpr std::size_t get_linear_id() const { return spoke::detail::linearize(id_ - offset_, range_); }

  constexpr operator spoke::detail::scalar_index<Dimensions>() const { return id_; }

  friend constexpr bool operator==(const item& a, const item& b) {
    return a.id_ == b.id_ && a.range_ == b.range_ && a.offset_ == b.offset_;
  }
  friend constexpr bool operator!=(const item& a, const item& b) { return !(a == b); }

private:
  friend struct spoke::detail::factory;
  constexpr item(const id<Dimensions>& point, const range<Dimensions>& extent, const id<Dimensions>& offset)
      : id_(point), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl

namespace spoke::detail {

/// The point includes the offset.
template <int Dimensions, bool WithOffset = true>
constexpr sycl::item<Dimensions, WithOffset> make_item(const sycl::id<Dimensions>& point,
                                                       const sycl::range<Dimensions>& extent,
                                                       const sycl::id<Dimensions>& offset = {}) {
  return factory::make<sycl::item<Dimensions, WithOffset>>(point, extent, offset);
}

} // namespace spoke::detail
