// A pointer whose address space is known only at run time is a 64-bit integer whose top bits say which it is.
//
//   00, 11   a global address, unchanged
//   010      an offset into the launch's local memory
//   011      a tag (29 bits) that names a module's constant arena, and an offset (32 bits) into it
//   10       an offset into the private arena
//
// Separately compiled functions exchange such pointers, so these values are part of the image format.
#pragma once

#include <cstdint>

namespace spoke::lower {

inline constexpr std::uint64_t local_mark = std::uint64_t{0b010} << 61;
inline constexpr std::uint64_t constant_mark = std::uint64_t{0b011} << 61;
inline constexpr std::uint64_t private_mark = std::uint64_t{0b100} << 61;
inline constexpr unsigned mark_shift = 61;
inline constexpr unsigned tag_shift = 32;
inline constexpr std::uint32_t tag_mask = (1U << 29) - 1;

} // namespace spoke::lower
