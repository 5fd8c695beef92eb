// Decides whether a device's own sub-groups can be trusted, by running the cases that drivers get wrong.
#include "runtime/core/fast_paths.hpp"
#include "runtime/core/probe.hpp"
#include "runtime/opencl/device.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

// Each kernel stores the size of the work-item's sub-group if all went right, and anything else if not.
constexpr const char* probe_source = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
uint place(void) { return get_local_id(1) * get_local_size(0) + get_local_id(0); }
uint verdict(uint sum) {
  uint size = get_sub_group_size(), first = place() - get_sub_group_local_id();
  return sum == size * first + size * (size + 1) / 2 ? size : 0;
}
ATTRIBUTES kernel void some_reach_it(global uint* out) {
  uint result = get_sub_group_size();
  if (get_sub_group_id() % 2 == 1) result = verdict(sub_group_reduce_add(place() + 1));
  out[place()] = result;
}
ATTRIBUTES kernel void some_exit_early(global uint* out) {
  if (get_sub_group_id() % 2 == 0) {
    out[place()] = get_sub_group_size();
    return;
  }
  out[place()] = verdict(sub_group_reduce_add(place() + 1));
}
)";

/// The size of the kernel's sub-groups, or 1 if they gave a wrong answer.
unsigned checked_size(const Device& device, opencl::Kernel kernel, std::size_t rows) {
  const std::size_t items =
      std::min({std::size_t{256}, kernel.max_group_size(), device.capabilities().max_group_extents[0]});
  const std::vector<std::uint32_t> results = run_probe(device, kernel, {items / rows, rows, 1}, 1, items);
  // With a single sub-group nothing diverged, so nothing was shown.
  const unsigned size = results[0];
  return size > 1 && size < items && std::ranges::count(results, size) == std::ssize(results) ? size : 1;
}

unsigned probe(const Device& device, const std::string& attributes, std::size_t rows) {
  const auto program = build_probe(device, "#define ATTRIBUTES " + attributes + probe_source, true);
  if (!program || checked_size(device, {*program, "some_reach_it"}, rows) == 1) return 1;
  return checked_size(device, {*program, "some_exit_early"}, rows);
}

} // namespace

std::vector<std::size_t> Device::sub_group_sizes() const {
  if (!capabilities().claims_sub_groups) return {takes(FastPath::ptx_warps) ? spirv::warp_size : 1};
  const std::size_t size = remembered(*this, "sub-group size", [&] { return probe(*this, "", 1); });
  if (size == 1) return {1};
  std::vector<std::size_t> sizes = driver().selectable_sub_group_sizes();
  if (sizes.empty()) return {size};
  std::ranges::sort(sizes);
  return sizes;
}

bool Device::has_warps() const {
  const auto check = [&] {
    if (!capabilities().claims_sub_groups) return 1U;
    const bool can_choose = !driver().selectable_sub_group_sizes().empty();
    return probe(*this, can_choose ? "__attribute__((intel_reqd_sub_group_size(32)))" : "", 2) == spirv::warp_size ? 1U
                                                                                                                   : 0U;
  };
  if (has_warps_ < 0)
    has_warps_ = std::ranges::count(sub_group_sizes(), spirv::warp_size) != 0 && remembered(*this, "warps", check) != 0;
  return has_warps_ != 0;
}

} // namespace spoke::core
