// What a parallel_for with reductions needs from its command group.
#pragma once

#include <spoke/detail/kernel_launch.hpp>

namespace sycl {
class handler;
} // namespace sycl

namespace spoke::detail {

/// Has `static void launch(sycl::handler&, const range_or_nd_range&, reductions..., kernel)`.
/// Name is void for a kernel that the user did not name.
template <class Name> struct reduction_launcher;

struct device_limits {
  bool is_cpu;
  std::size_t compute_units;
  std::size_t max_group_size;
  /// What the group's local accessors and reservations have left.
  std::size_t free_local_bytes;
  /// How many ints one of a CPU's vector registers holds.
  std::size_t vector_lanes;
};

struct SPOKE_API reduction_hook {
  /// Copies the closure. The launches of a group run in order under one event, and each gets all its local memory.
  static void append(sycl::handler& group, const kernel_launch& launch);

  /// Returns the offset from the local_memory builtin.
  static std::size_t reserve_local(sycl::handler& group, std::size_t bytes, std::size_t alignment);

  /// Uninitialised device memory, aligned to 128 bytes, that lives until the command has finished.
  static void* temporary(sycl::handler& group, std::size_t bytes);

  static device_limits limits(const sycl::handler& group);

  /// The largest work-group that one kernel can have, which on a GPU may be less than the device's. Builds the kernel.
  static std::size_t max_group_size(const sycl::handler& group, device_code* code);
};

} // namespace spoke::detail
