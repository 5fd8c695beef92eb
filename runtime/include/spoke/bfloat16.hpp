// spoke::bfloat16: the upper half of a float. It is for storage, and computes as a float.
#pragma once

#include <sycl/bit_cast.hpp>

#include <cstdint>

namespace spoke {

class bfloat16 {
public:
  bfloat16() = default;
  /// Rounds to the nearest, and ties to even.
  bfloat16(float value) {
    const auto bits = sycl::bit_cast<std::uint32_t>(value);
    const bool is_nan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
    bits_ = static_cast<std::uint16_t>((is_nan ? bits | 0x400000U : bits + 0x7FFFU + (bits >> 16U & 1U)) >> 16U);
  }
  operator float() const { return sycl::bit_cast<float>(std::uint32_t{bits_} << 16U); }

private:
  std::uint16_t bits_;
};

} // namespace spoke
