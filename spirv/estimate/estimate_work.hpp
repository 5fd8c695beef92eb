// Estimates what a launch computes and moves, by following a sample of its work-items through the kernel on the host.
#pragma once

#include "spirv/link.hpp"

namespace spoke::spirv {

struct LaunchShape {
  std::array<std::uint64_t, 3> global{1, 1, 1}, local{1, 1, 1};
  /// One for each argument. Those of pointers are not read.
  std::vector<std::uint64_t> values;

  auto operator<=>(const LaunchShape&) const = default;
};

struct Work {
  /// A fused multiply-add counts as two, and any other operation or maths function as one.
  double flops = 0;
  /// Those of `flops` that are on doubles.
  double double_flops = 0;
  /// Global memory read, and written. What is used again counts once, as though the caches were perfect.
  double bytes = 0;
  /// A loop was left early, since its length depends on data or it was too long to follow.
  bool is_lower_bound = false;
};

/// Memory is never read, so a branch on data goes each way half of the time. The module must be valid.
Work estimate_work(const LinkedKernel& kernel, const LaunchShape& launch);

} // namespace spoke::spirv
