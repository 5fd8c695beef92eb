// The bytes of a box of elements inside a buffer, and the copies between two boxes.
#pragma once

#include "runtime/core/command.hpp"

#include <spoke/detail/buffer_state.hpp>

#include <string>
#include <vector>

namespace spoke::detail {

/// Rows that follow each other with no gap are merged, so a dense box is one row.
struct Box {
  /// Bytes in a row, rows in a slice, slices.
  core::Extents extents{0, 1, 1};
  std::size_t row_pitch = 0, slice_pitch = 0;

  static Box dense(std::size_t bytes) { return {.extents = {bytes, 1, 1}}; }
  static Box inside(const extents3& extent, const extents3& range, std::size_t element_size);

  bool is_dense() const { return extents[1] == 1 && extents[2] == 1; }
  std::size_t bytes() const { return extents[0] * extents[1] * extents[2]; }
  /// From the first byte to one past the last, gaps included.
  std::size_t reach() const { return bytes() == 0 ? 0 : position_of(bytes() - 1) + 1; }
  /// Where the box's nth byte lies, counted from its first.
  std::size_t position_of(std::size_t nth) const;
  core::Place at(core::Place start) const;
};

/// Copies all of the first box, in order, to the start of the second, which is no smaller.
std::vector<core::Copy> copies_between(const core::Place& from, const Box& source, const core::Place& to,
                                       const Box& destination);

bool fits(const extents3& offset, const extents3& range, const extents3& extent);

/// How many elements come before `offset`.
std::size_t elements_before(const extents3& offset, const extents3& extent);

/// "range {4, 8} at offset {0, 2}, in a buffer of {4, 8}".
std::string describe_box(const extents3& offset, const extents3& range, const extents3& extent);

} // namespace spoke::detail
