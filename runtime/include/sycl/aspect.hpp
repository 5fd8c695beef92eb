// The optional features that a device may have.
#pragma once

#include <type_traits>

namespace sycl {

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
};

// A program runs on any driver, so at compile time every aspect is possible and none is certain.
template <aspect> struct any_device_has : std::true_type {};
template <aspect> struct all_devices_have : std::false_type {};
template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl

/// The plugin puts a call to this around the arguments of [[sycl::device_has]].
template <class... Aspects> constexpr unsigned spoke_aspect_mask(Aspects... aspects) {
  static_assert((std::is_same_v<Aspects, sycl::aspect> && ...), "device_has takes values of sycl::aspect");
  return (0U | ... | (1U << static_cast<unsigned>(aspects)));
}
