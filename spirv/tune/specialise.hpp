// Makes a variant of a kernel that is right only for some launches. The caller proves that a launch is one of them.
#pragma once

#include "spirv/link.hpp"

namespace spoke::spirv {

/// How many work-items become one, by dimension.
using MergeFactors = std::array<std::uint32_t, 3>;

struct KnownArgument {
  std::uint32_t index = 0;
  std::uint64_t value = 0;

  bool operator==(const KnownArgument&) const = default;
};

inline constexpr std::uint32_t variant_alignment = 64;

struct Rewrites {
  /// What is written through one pointer argument is not touched through another. See obstacle_to_no_alias().
  bool no_alias = false;
  /// Every pointer argument is a multiple of `variant_alignment`.
  bool aligned = false;
  /// The launch is not rounded up, so no work-item lies outside the range.
  bool unchecked = false;
  /// These two are for CPUs. See widen_indices(); and the driver is asked not to run work-items as the lanes of a
  /// vector.
  bool wide_indices = false, scalar = false;
  std::vector<KnownArgument> constants{};
  /// The launch's extents, and those of its work-groups, are divided by these.
  MergeFactors merged{1, 1, 1};

  bool operator==(const Rewrites&) const = default;
};

/// Such as "no-alias, merged 1x4x1". Different rewrites have different descriptions.
std::string describe(const Rewrites& rewrites);

/// The arguments stay as they are. Throws Error::Kind::unsupported if the work-items cannot be merged.
void specialise(LinkedKernel& kernel, const Rewrites& rewrites);

} // namespace spoke::spirv
