// sycl::range: the extent of an index space or a buffer.
#pragma once

#include <spoke/detail/index_array.hpp>

namespace sycl {

template <int Dimensions = 1> class range : public spoke::detail::index_array<range<Dimensions>, Dimensions> {
  using base = spoke::detail::index_array<range, Dimensions>;

public:
  constexpr range() = default;
  template <int D = Dimensions, spoke::detail::require<D == 1> = 0> constexpr range(std::size_t dim0) : base(dim0) {}
  template <int D = Dimensions, spoke::detail::require<D == 2> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1) : base(dim0, dim1) {}
  template <int D = Dimensions, spoke::detail::require<D == 3> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1, std::size_t dim2) : base(dim0, dim1, dim2) {}

  constexpr std::size_t size() const {
    std::size_t product = this->get(0);
    if constexpr (Dimensions > 1) product *= this->get(1);
    if constexpr (Dimensions > 2) product *= this->get(2);
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
