// Copies and fills host memory, with all cores when there is enough of it.
#pragma once

#include "runtime/core/command.hpp"

namespace spoke::core {

// The places are bound: their pointers are final.

void copy_on_host(const Copy& copy, unsigned threads) noexcept;

void fill_on_host(const Place& to, std::span<const std::byte> pattern, const Extents& extents,
                  unsigned threads) noexcept;

/// The first byte of a row; rows are counted through all slices.
inline std::byte* row_start(const Place& place, const Extents& extents, std::size_t row) {
  return static_cast<std::byte*>(const_cast<void*>(place.pointer)) + row / extents[1] * place.slice_pitch +
         row % extents[1] * place.row_pitch;
}

/// `pattern` repeated as often as fits in `bytes`, but at least once.
std::vector<std::byte> repeat_pattern(std::span<const std::byte> pattern, std::size_t bytes);

} // namespace spoke::core
