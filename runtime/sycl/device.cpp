// Devices and platforms.
#include "runtime/opencl/quirks.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/platform.hpp>

#include <algorithm>

namespace spoke::detail {

std::vector<sycl::device> wrap(const std::vector<core::Device*>& devices, sycl::info::device_type type) {
  using enum sycl::info::device_type;
  std::vector<sycl::device> result;
  if (type == automatic && !devices.empty()) {
    auto chosen = std::ranges::find(devices, translating([] { return &core::default_device(); }));
    if (chosen == devices.end()) chosen = std::ranges::find_if(devices, &core::Device::opens);
    if (chosen != devices.end()) result.push_back(wrap(**chosen));
  }
  for (core::Device* device : devices)
    if ((type == all || type == wrap(*device).get_info<sycl::info::device::device_type>()) && device->opens())
      result.push_back(wrap(*device));
  return result;
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;
namespace core = spoke::core;

device::device() : state_(translating([] { return &core::default_device(); })) {}

platform device::get_platform() const { return internals::make<platform>(&state_->platform()); }

bool device::has(aspect feature) const {
  const core::Capabilities& can = state_->capabilities();
  switch (feature) {
  case aspect::cpu: return can.type == core::DeviceType::cpu;
  case aspect::gpu: return can.type == core::DeviceType::gpu;
  case aspect::accelerator: return can.type == core::DeviceType::accelerator;
  case aspect::custom: return can.type == core::DeviceType::custom;
  // It is emulated where the driver lacks it.
  case aspect::fp16: return true;
  case aspect::fp64: return can.fp64;
  case aspect::atomic64: return can.atomic64;
  case aspect::online_compiler: return can.has_compiler;
  case aspect::online_linker: return can.has_linker;
  case aspect::usm_atomic_host_allocations:
  case aspect::usm_atomic_shared_allocations: return can.concurrent_atomics;
  case aspect::usm_system_allocations: return can.system_pointers;
  case aspect::queue_profiling:
  case aspect::usm_device_allocations:
  case aspect::usm_host_allocations:
  case aspect::usm_shared_allocations: return true;
  case aspect::emulated: return spoke::opencl::quirks::is_simulator(can);
  case aspect::host_debuggable:
  case aspect::image: break;
  }
  return false;
}

bool device::has_extension(const std::string& extension) const {
  return state_->capabilities().has_extension(extension);
}

void device::no_partitions() const {
  fail(errc::feature_not_supported, "The device '" + state_->capabilities().name +
                                        "' cannot be partitioned. Ask info::device::partition_properties first.");
}

std::vector<device> device::get_devices(info::device_type type) { return wrap(translating(core::devices), type); }

std::vector<device> platform::get_devices(info::device_type type) const { return wrap(state_->devices, type); }

bool platform::has(aspect feature) const {
  return std::ranges::all_of(state_->devices, [&](core::Device* member) { return wrap(*member).has(feature); });
}

bool platform::has_extension(const std::string& extension) const {
  return std::ranges::count(state_->description.extensions, extension) != 0;
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> result;
  for (const core::Platform* found : translating(core::platforms))
    if (std::ranges::any_of(found->devices, &core::Device::opens)) result.push_back(internals::make<platform>(found));
  return result;
}

namespace info::platform {

std::string profile::of(const sycl::platform& subject) { return internals::state(subject)->description.profile; }
std::string version::of(const sycl::platform& subject) { return internals::state(subject)->description.version; }
std::string name::of(const sycl::platform& subject) { return internals::state(subject)->description.name; }
std::string vendor::of(const sycl::platform& subject) { return internals::state(subject)->description.vendor; }
std::vector<std::string> extensions::of(const sycl::platform& subject) {
  return internals::state(subject)->description.extensions;
}

} // namespace info::platform

} // namespace sycl
