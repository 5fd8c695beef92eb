// Chooses the work-group for a plain range, and checks one that the user chose.
#include "runtime/core/work_group.hpp"

#include "runtime/core/error.hpp"

#include <algorithm>
#include <bit>

namespace spoke::core {
namespace {

std::size_t saturated_product(const Extents& extents) {
  std::size_t product = 1;
  for (const std::size_t extent : extents)
    if (__builtin_mul_overflow(product, extent, &product)) return SIZE_MAX;
  return product;
}

/// A CPU runs a group as a vectorised loop on one core. Long loops hide the cost of starting one, but each core needs
/// several to even out their lengths. Some drivers compile once for each shape, so there are few sizes.
std::size_t cpu_group_size(std::size_t items, std::size_t cores) {
  const std::size_t per_core = items / cores;
  if (per_core >= 16 * 1024) return 1024;
  if (per_core >= 8 * 256) return 256;
  if (per_core >= 4 * 64) return 64;
  return per_core >= 16 ? 16 : 1;
}

/// A GPU wants whole wavefronts, and a group for each compute unit before any gets a larger one.
std::size_t gpu_group_size(std::size_t items, std::size_t compute_units) {
  if (items < 64) return std::bit_ceil(items);
  return std::clamp<std::size_t>(std::bit_floor(items / compute_units), 64, 256);
}

/// Whether rounding up to whole groups leaves at most a third as many work-items idle as busy.
bool wastes_little(std::size_t extent, std::size_t group) { return (group - extent % group) % group <= extent / 3; }

} // namespace

Extents choose_group(const Extents& range, const std::array<bool, 3>& roundable, const GroupLimits& limits) {
  const std::size_t items = saturated_product(range);
  std::size_t budget =
      limits.is_cpu ? cpu_group_size(items, limits.compute_units) : gpu_group_size(items, limits.compute_units);
  // A stencil's border leaves each group a scalar remainder, so one group for a whole row is best.
  if (limits.is_cpu && range[0] > 1024 && items / range[0] >= 64 * limits.compute_units) budget = 4096;
  budget = std::min(budget, std::bit_floor(limits.max_size));

  Extents group{1, 1, 1};
  for (std::size_t d = 0; d < 3; ++d) {
    std::size_t extent = std::min(budget, std::bit_floor(limits.max_extents[d]));
    // On a GPU, neighbouring rows share cache lines when a group is a tile.
    if (!limits.is_cpu && d == 0 && range[1] >= 4) extent = std::min<std::size_t>(extent, 64);
    // One partly filled wavefront is cheaper than several.
    const bool fits_in_one = !limits.is_cpu && items <= extent && items == range[d];
    const auto suits = [&] {
      return roundable[d] ? fits_in_one || wastes_little(range[d], extent) : range[d] % extent == 0;
    };
    while (!suits()) extent = std::max<std::size_t>(1, extent / (limits.is_cpu && extent <= 1024 ? 4 : 2));
    group[d] = extent;
    budget /= extent;
  }
  return group;
}

std::string group_fault(const Extents& global, const Extents& local, unsigned dimensions, const GroupLimits& limits) {
  const auto group = [&] { return "the work-group " + describe_extents(local, dimensions); };
  for (unsigned d = 0; d < dimensions; ++d) {
    if (local[d] == 0) return group() + " has an extent of zero";
    if (global[d] % local[d] != 0)
      return "the global range " + describe_extents(global, dimensions) + " is not a multiple of " + group() +
             "; round it up and have the kernel skip the extra work-items";
  }
  if (saturated_product(local) > limits.max_size)
    return group() + " has more than the " + std::to_string(limits.max_size) + " work-items that this device allows it";
  for (unsigned d = 0; d < dimensions; ++d)
    if (local[d] > limits.max_extents[d])
      return group() + " exceeds the device's largest extents, " + describe_extents(limits.max_extents, dimensions);
  return "";
}

} // namespace spoke::core
