// Copies and fills, with CUDA's rules for when a call returns.
#pragma once

#include "runtime/core/command.hpp"

namespace spoke::cuda {

/// Numbered as cudaMemcpyKind.
enum Direction : int { host_to_host, host_to_device, device_to_host, device_to_device, any_direction };

/// The stream of a call that is given none, and returns when it has finished.
struct Synchronous {};
using Ordering = std::variant<Synchronous, void*>;

/// `extents` are bytes in a row, rows and slices. Only the places' pointers and pitches are read.
void copy(core::Place to, core::Place from, core::Extents extents, int direction, Ordering ordering);
inline void copy(void* to, const void* from, std::size_t bytes, int direction, Ordering ordering) {
  copy({to}, {from}, {bytes, 1, 1}, direction, ordering);
}

/// The pattern is the low `width` bytes of `value`.
void fill(core::Place to, std::uint32_t value, std::size_t width, core::Extents extents, Ordering ordering);

inline core::Place rows_at(const void* pointer, std::size_t pitch, std::size_t slice_pitch = 0) {
  return {.pointer = pointer, .row_pitch = pitch, .slice_pitch = slice_pitch};
}

} // namespace spoke::cuda
