// Lets a pointer into local memory carry its accessor's bounds, on the simulator.
//
// A launch's accessors share one block, and the simulator knows only that block's bounds. Its addresses are a block's
// number above a 48-bit offset, of which local memory needs few bits. The rest hold the accessor's start and size.
#pragma once

#include <cstdint>

namespace spoke::spirv::local_bounds {

inline constexpr unsigned position_bits = 18, field_bits = 15;
inline constexpr unsigned start_shift = position_bits, size_shift = start_shift + field_bits;
inline constexpr std::uint64_t position_mask = (1U << position_bits) - 1, field_mask = (1U << field_bits) - 1;
inline constexpr std::uint64_t tag_mask = field_mask << start_shift | field_mask << size_shift;

/// An accessor's offset with its bounds, or without them if they do not fit.
constexpr std::uint64_t tagged(std::uint64_t start, std::uint64_t size) {
  return start > field_mask || size > field_mask ? start : start | start << start_shift | size << size_shift;
}

struct Access {
  /// From the accessor's start.
  std::int64_t position;
  /// Zero if the address has no bounds.
  std::uint64_t size;
};

/// What an address stands for, if it has not strayed by more than 128 KiB.
constexpr Access decode(std::uint64_t address) {
  // An access before the block's start has borrowed from the bounds.
  constexpr std::uint64_t bias = 1U << (position_bits - 1);
  address += bias;
  return {static_cast<std::int64_t>((address & position_mask) - bias - (address >> start_shift & field_mask)),
          address >> size_shift & field_mask};
}

} // namespace spoke::spirv::local_bounds
