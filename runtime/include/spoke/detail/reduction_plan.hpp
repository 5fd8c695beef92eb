// How the work of a reduction is shared among work-groups. Plain arithmetic, outside templates.
#pragma once

#include <spoke/detail/reduction_hook.hpp>

namespace spoke::detail {

struct reduction_needs {
  /// Of all the partial results of one work-group.
  std::size_t bytes_per_group;
  /// Of the largest one, which each work-item puts in local memory.
  std::size_t bytes_per_item;
};

/// A tile has the shape of a work-group. A row is all that differ in the last dimension only.
struct range_tiling {
  std::size_t tiles;
  std::size_t tiles_per_row;
  std::size_t tiles_per_group;
};

/// Rounded up to whole tiles, a row this long still fits in an int.
inline constexpr std::size_t longest_narrow_row = (std::size_t{1} << 31) - 4096;

struct range_plan {
  range_tiling tiling;
  std::size_t groups;
  launch_shape shape;
};

/// The device's limits, with the largest work-group that this kernel can have.
SPOKE_API device_limits limits_for(const sycl::handler& group, device_code* code);

SPOKE_API range_plan plan_range_reduction(const device_limits& limits, const launch_shape& range,
                                          const reduction_needs& needs);

/// A launch that combines `count` partial results. If it has several work-groups, each leaves a result for the next.
SPOKE_API launch_shape plan_combination(const device_limits& limits, std::size_t count, const reduction_needs& needs);

} // namespace spoke::detail
