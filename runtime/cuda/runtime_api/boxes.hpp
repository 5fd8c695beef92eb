// The records that describe memory of three dimensions.
#pragma once

#include <cstddef>

namespace spoke::cuda {

/// A position or an extent. `x` is in bytes.
struct Triple {
  std::size_t x, y, z;
};

struct PitchedPointer {
  void* pointer;
  std::size_t pitch, width, height;
};

} // namespace spoke::cuda
