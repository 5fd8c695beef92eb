// A CPU gets work-groups one vector wide that stream through long runs. A GPU gets wide groups, enough to fill it.
#include <spoke/detail/reduction_plan.hpp>

#include <algorithm>
#include <bit>

namespace spoke::detail {
namespace {

constexpr std::size_t gpu_lanes = 256;
// If the driver does not vectorise, each lane walks the group's run in turn, so a run should stay in the cache.
constexpr std::size_t cpu_run_elements = 16384;
constexpr std::size_t groups_per_unit = 8;
constexpr std::size_t most_partial_bytes = std::size_t{4} << 20;
// What one group combines in about the time that another launch would take.
constexpr std::size_t partials_per_lane = 512;

std::size_t divide_up(std::size_t total, std::size_t part) { return total / part + (total % part != 0 ? 1 : 0); }

std::size_t lanes_for(const device_limits& limits, const reduction_needs& needs) {
  const std::size_t slots = limits.free_local_bytes / std::max<std::size_t>(needs.bytes_per_item, 8);
  // A driver runs a wider group one vector after another, and so would pass over the run several times.
  const std::size_t cpu_lanes = std::clamp<std::size_t>(limits.vector_lanes, 4, 16);
  // The group's result takes a slot too.
  const std::size_t lanes =
      std::min({limits.is_cpu ? cpu_lanes : gpu_lanes, limits.max_group_size, std::max<std::size_t>(slots, 2) - 1});
  return std::bit_floor(lanes);
}

} // namespace

device_limits limits_for(const sycl::handler& group, device_code* code) {
  device_limits limits = reduction_hook::limits(group);
  // On a GPU a kernel that needs many registers gets smaller groups.
  if (!limits.is_cpu) limits.max_group_size = reduction_hook::max_group_size(group, code);
  return limits;
}

range_plan plan_range_reduction(const device_limits& limits, const launch_shape& range, const reduction_needs& needs) {
  const std::size_t width = range.global[0];
  const std::size_t rows = range.global[1] * range.global[2];
  const std::size_t lanes = lanes_for(limits, needs);

  range_plan plan{};
  plan.shape.has_groups = true;
  std::ranges::copy(range.global, plan.shape.visited);
  plan.shape.dimensions = std::min(range.dimensions, 2U);
  // Short rows share a tile.
  plan.shape.local[0] = range.dimensions == 1 ? lanes : std::bit_ceil(std::min(width, lanes));
  plan.shape.local[1] = lanes / plan.shape.local[0];
  plan.tiling.tiles_per_row = divide_up(width, plan.shape.local[0]);
  plan.tiling.tiles = plan.tiling.tiles_per_row * divide_up(rows, plan.shape.local[1]);

  const std::size_t enough = limits.compute_units * groups_per_unit;
  std::size_t groups = limits.is_cpu ? std::max(enough, plan.tiling.tiles / (cpu_run_elements / lanes)) : enough;
  groups = std::min(
      groups, std::max(limits.compute_units, most_partial_bytes / std::max<std::size_t>(needs.bytes_per_group, 1)));
  plan.tiling.tiles_per_group = std::max<std::size_t>(divide_up(plan.tiling.tiles, groups), 1);
  plan.groups = divide_up(plan.tiling.tiles, plan.tiling.tiles_per_group);

  plan.shape.global[0] = plan.groups * plan.shape.local[0];
  plan.shape.global[1] = plan.shape.local[1];
  return plan;
}

launch_shape plan_combination(const device_limits& limits, std::size_t count, const reduction_needs& needs) {
  launch_shape shape;
  shape.has_groups = true;
  shape.local[0] = lanes_for(limits, needs);
  const std::size_t groups =
      std::min(count / (partials_per_lane * shape.local[0]), limits.compute_units * groups_per_unit);
  shape.global[0] = std::max<std::size_t>(groups, 1) * shape.local[0];
  return shape;
}

} // namespace spoke::detail
