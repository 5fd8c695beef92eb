// A sum of squares that neither overflows nor underflows, in one pass (after Blue, 1978).
#pragma once

#include <sycl/sycl.hpp>

namespace spoke::library {

/// Tiny and huge numbers are scaled by powers of two, and summed apart from the rest.
template <class Real> struct squares {
  static constexpr bool is_float = sizeof(Real) == 4;
  static constexpr auto least = static_cast<Real>(is_float ? 0x1p-63 : 0x1p-511),
                        most = static_cast<Real>(is_float ? 0x1p40 : 0x1p486);
  static constexpr auto up = static_cast<Real>(is_float ? 0x1p86 : 0x1p563),
                        down = static_cast<Real>(is_float ? 0x1p-88 : 0x1p-538);

  static squares of(Real value) {
    const Real size = sycl::fabs(value),
               scaled = size * (size < least  ? up
                                : size > most ? down
                                              : 1),
               square = scaled * scaled;
    return {size < least ? square : 0, size < least || size > most ? 0 : square, size > most ? square : 0};
  }
  squares operator+(const squares& other) const { return {tiny + other.tiny, usual + other.usual, huge + other.huge}; }
  Real root() const {
    if (huge > 0) return sycl::sqrt(huge + usual * down * down) / down;
    return tiny > 0 ? sycl::hypot(sycl::sqrt(usual), sycl::sqrt(tiny) / up) : sycl::sqrt(usual);
  }

  Real tiny, usual, huge;
};

} // namespace spoke::library
