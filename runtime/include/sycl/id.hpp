// sycl::id: a point in an index space.
#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item;

template <int Dimensions = 1> class id : public spoke::detail::index_array<id<Dimensions>, Dimensions> {
  using base = spoke::detail::index_array<id, Dimensions>;
  template <class T> using if_integer = spoke::detail::require<Dimensions == 1 && spoke::detail::is_index_scalar<T>>;
  template <class T> using if_floating = spoke::detail::require<Dimensions == 1 && std::is_floating_point_v<T>>;

public:
  constexpr id() = default;
  template <int D = Dimensions, spoke::detail::require<D == 1> = 0> constexpr id(std::size_t dim0) : base(dim0) {}
  template <int D = Dimensions, spoke::detail::require<D == 2> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) : base(dim0, dim1) {}
  template <int D = Dimensions, spoke::detail::require<D == 3> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) : base(dim0, dim1, dim2) {}
  constexpr id(const range<Dimensions>& extent) {
    (*this)[0] = extent[0];
    if constexpr (Dimensions > 1) (*this)[1] = extent[1];
    if constexpr (Dimensions > 2) (*this)[2] = extent[2];
  }
  template <bool WithOffset> constexpr id(const item<Dimensions, WithOffset>& work_item) : id(work_item.get_id()) {}

  constexpr operator spoke::detail::scalar_index<Dimensions>() const {
    if constexpr (Dimensions == 1)
      return this->get(0);
    else
      return {};
  }

// Beside a scalar, id<1> acts as its size_t. Without these, converting either operand would be equally good.
#define SPOKE_AS_SCALAR(op, condition, Common)                                                                         \
  template <class T, condition<T> = 0> friend constexpr auto operator op(const id& a, T b) {                           \
    return static_cast<Common>(a[0]) op static_cast<Common>(b);                                                        \
  }                                                                                                                    \
  template <class T, condition<T> = 0> friend constexpr auto operator op(T a, const id& b) {                           \
    return static_cast<Common>(a) op static_cast<Common>(b[0]);                                                        \
  }
  SPOKE_AS_SCALAR(==, if_integer, std::size_t)
  SPOKE_AS_SCALAR(!=, if_integer, std::size_t)
  SPOKE_AS_SCALAR(==, if_floating, T)
  SPOKE_AS_SCALAR(!=, if_floating, T)
  SPOKE_AS_SCALAR(+, if_floating, T)
  SPOKE_AS_SCALAR(-, if_floating, T)
  SPOKE_AS_SCALAR(*, if_floating, T)
  SPOKE_AS_SCALAR(/, if_floating, T)
  SPOKE_AS_SCALAR(<, if_floating, T)
  SPOKE_AS_SCALAR(>, if_floating, T)
  SPOKE_AS_SCALAR(<=, if_floating, T)
  SPOKE_AS_SCALAR(>=, if_floating, T)
#undef SPOKE_AS_SCALAR
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

} // namespace sycl

namespace spoke::detail {

/// The row-major position of a point: the last dimension varies fastest.
template <int Dimensions>
constexpr std::size_t linearize(const sycl::id<Dimensions>& point, const sycl::range<Dimensions>& extent) {
  std::size_t linear = point[0];
  if constexpr (Dimensions > 1) linear = linear * extent[1] + point[1];
  if constexpr (Dimensions > 2) linear = linear * extent[2] + point[2];
  return linear;
}

/// The inverse of linearize().
template <int Dimensions>
constexpr sycl::id<Dimensions> delinearize(std::size_t linear, [[maybe_unused]] const sycl::range<Dimensions>& extent) {
  if constexpr (Dimensions == 1)
    return {linear};
  else if constexpr (Dimensions == 2)
    return {linear / extent[1], linear % extent[1]};
  else
    return {linear / extent[2] / extent[1], linear / extent[2] % extent[1], linear % extent[2]};
}

} // namespace spoke::detail
