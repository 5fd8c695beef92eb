// Picks the work-items to follow, and scales up what they did.
#include "spirv/estimate/estimate_work.hpp"

#include "spirv/edit/inline_calls.hpp"
#include "spirv/estimate/walker.hpp"

#include <algorithm>
#include <cmath>

namespace spoke::spirv {

Work estimate_work(const LinkedKernel& kernel, const LaunchShape& launch) {
  constexpr std::uint64_t most_samples = 4096, step_budget = 10'000'000;
  const auto& global = launch.global;
  const std::uint64_t items = global[0] * global[1] * global[2];
  if (items == 0 || std::ranges::min(launch.local) == 0) return {};
  LinkedKernel flat = kernel;
  inline_calls(flat.module);
  Walker walker(flat, launch);
  const auto walk = [&](std::uint64_t item, double weight) {
    walker.walk({item % global[0], item / global[0] % global[1], item / global[0] / global[1]}, weight);
  };

  // The first and the last usually bound the addresses, but are not typical, so they have no weight.
  walk(0, 0);
  walk(items - 1, 0);
  const std::uint64_t samples =
      std::clamp<std::uint64_t>(2 * step_budget / walker.steps_taken, 1, std::min(items, most_samples));
  const double stride = static_cast<double>(items) / static_cast<double>(samples);
  for (std::uint64_t i = 0; i < samples; ++i) {
    // Steps of the golden ratio keep the samples out of step with rows and work-groups.
    const auto place = static_cast<double>(i);
    walk(std::min(static_cast<std::uint64_t>((place + std::fmod(0.5 + place * 0.6180339887, 1)) * stride), items - 1),
         stride);
  }

  Work work = walker.work;
  for (const Traffic& through : walker.traffic) {
    const double extent = static_cast<double>(through.highest) - static_cast<double>(through.lowest);
    if (through.bytes != 0) work.bytes += through.has_unknown_offsets ? through.bytes : std::min(through.bytes, extent);
  }
  return work;
}

} // namespace spoke::spirv
