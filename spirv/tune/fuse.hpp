// Joins kernels into one, in which each work-item runs them in turn. The caller proves that this changes no result.
#pragma once

#include "spirv/link.hpp"

namespace spoke::spirv {

struct FusionPart {
  const LinkedKernel* kernel;
  /// For each of its arguments, the index of the fused kernel's. A new index is one more than the largest so far.
  std::span<const std::uint32_t> slots;
};

/// Argument i of the result is at byte 8 i of its closure. If the last part is a reduction over a range, the others
/// run where it visits each element, and their launch_range arguments become values.
LinkedKernel fuse(std::span<const FusionPart> parts, bool ends_in_reduction);

} // namespace spoke::spirv
