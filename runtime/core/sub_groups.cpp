// Decides whether a device's own sub-groups can be trusted, by running the cases that drivers get wrong.
#include "runtime/core/device.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/raw_memory.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/program.hpp"

#include <algorithm>
#include <map>

namespace spoke::core {
namespace {

// Each kernel stores the size of the work-item's sub-group if all went right, and anything else if not.
constexpr const char* probe_source = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
uint verdict(uint sum) {
  uint size = get_sub_group_size(), first = get_local_id(0) - get_sub_group_local_id();
  return sum == size * first + size * (size + 1) / 2 ? size : 0;
}
kernel void some_reach_it(global uint* out) {
  uint result = get_sub_group_size();
  if (get_sub_group_id() % 2 == 1) result = verdict(sub_group_reduce_add((uint)get_local_id(0) + 1));
  out[get_local_id(0)] = result;
}
kernel void some_exit_early(global uint* out) {
  if (get_sub_group_id() % 2 == 0) {
    out[get_local_id(0)] = get_sub_group_size();
    return;
  }
  out[get_local_id(0)] = verdict(sub_group_reduce_add((uint)get_local_id(0) + 1));
}
)";

/// The size of the kernel's sub-groups, or 1 if they gave a wrong answer.
std::size_t run_probe(const Device& device, opencl::Kernel& kernel) {
  const std::size_t items =
      std::min({std::size_t{256}, kernel.max_group_size(), device.capabilities().max_group_extents[0]});
  std::vector<std::uint32_t> results(items);
  const std::size_t bytes = items * sizeof results[0];
  const RawMemory out = require_memory(&device, MemoryKind::device, bytes);
  opencl::CommandQueue queue(device.driver(), false);
  queue.copy(out.get(), results.data(), bytes);
  queue.finish();
  kernel.begin_arguments(false);
  kernel.set_pointer(0, out.get());
  queue.launch(kernel, 1, {items, 1, 1}, {items, 1, 1});
  queue.copy(results.data(), out.get(), bytes);
  queue.finish();
  // With a single sub-group nothing diverged, so nothing was shown.
  const std::size_t size = results[0];
  return size > 1 && size < items && std::ranges::count(results, size) == std::ssize(results) ? size : 1;
}

std::size_t probe(const Device& device) {
  const TraceSpan span("probe sub-groups");
  const char* options = device.capabilities().opencl_c_version >= 300 ? "-w -cl-std=CL3.0" : "-w -cl-std=CL2.0";
  std::size_t size = 0;
  try {
    const auto program = opencl::Program::from_source(device.driver(), probe_source, options);
    for (const char* name : {"some_reach_it", "some_exit_early"}) {
      opencl::Kernel kernel(program, name);
      size = run_probe(device, kernel);
      if (size == 1) break;
    }
  } catch (const Error& error) {
    // Any other failure says nothing about sub-groups, and must not be remembered.
    if (error.kind() != ErrorKind::build) throw;
    return 1;
  }
  return size;
}

std::vector<std::size_t> working_sizes(const Device& device) {
  if (!device.capabilities().claims_sub_groups) return {1};
  const DiskCache cache = DiskCache::of_user();
  const std::string key = cache_key_for(device.capabilities()) + "sub-group size";
  std::optional<std::string> verdict = cache.load(key);
  if (!verdict) cache.store(key, verdict.emplace(std::to_string(probe(device))));

  const std::size_t size = std::stoul(*verdict);
  if (size == 1) return {1};
  std::vector<std::size_t> sizes = device.driver().selectable_sub_group_sizes();
  if (sizes.empty()) return {size};
  std::ranges::sort(sizes);
  return sizes;
}

struct KnownSizes {
  std::mutex mutex;
  std::map<const Device*, std::vector<std::size_t>> by_device;
};

} // namespace

const std::vector<std::size_t>& Device::sub_group_sizes() const {
  auto& known = immortal<KnownSizes>();
  const std::lock_guard lock(known.mutex);
  std::vector<std::size_t>& sizes = known.by_device[this];
  if (sizes.empty()) sizes = working_sizes(*this);
  return sizes;
}

} // namespace spoke::core
