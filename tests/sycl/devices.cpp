// Platforms, devices, selectors, contexts and the making of queues.
#include "tests/sycl/checks.hpp"

#include <unordered_set>

namespace info = sycl::info;

TEST_CASE("the default device is among its platform's, and copies are equal") {
  const sycl::device device;
  const auto siblings = device.get_platform().get_devices();
  CHECK(std::count(siblings.begin(), siblings.end(), device) == 1);
  CHECK((sycl::platform() == device.get_platform()));
  CHECK((device.get_info<info::device::platform>() == device.get_platform()));
  CHECK((device.get_backend() == sycl::backend::opencl));
  CHECK((sycl::device::get_devices(info::device_type::automatic) == std::vector{device}));
  CHECK(sycl::device::get_devices(info::device_type::host).empty());

  std::size_t listed = 0;
  for (const sycl::platform& platform : sycl::platform::get_platforms()) listed += platform.get_devices().size();
  CHECK(listed == sycl::device::get_devices().size());
  CHECK(std::unordered_set{device, sycl::device(), sycl::device(sycl::default_selector_v)}.size() == 1);
}

TEST_CASE("a device's descriptors agree with each other") {
  const sycl::device device;
  CHECK_FALSE(device.get_info<info::device::name>().empty());
  CHECK(device.get_info<info::device::max_compute_units>() >= 1);
  CHECK(device.is_cpu() == (device.get_info<info::device::device_type>() == info::device_type::cpu));
  CHECK(device.has(sycl::aspect::fp64) == !device.get_info<info::device::double_fp_config>().empty());
  CHECK(device.get_info<info::device::max_mem_alloc_size>() <= device.get_info<info::device::global_mem_size>());
  CHECK(device.get_info<info::device::max_work_item_sizes<3>>()[2] ==
        device.get_info<info::device::max_work_item_sizes<1>>()[0]);
  CHECK(device.get_info<info::device::sub_group_sizes>().front() >= 1);
  for (const sycl::aspect aspect : device.get_info<info::device::aspects>()) CHECK(device.has(aspect));
  for (const std::string& extension : device.get_info<info::device::extensions>())
    CHECK(device.has_extension(extension));
  CHECK_FALSE(device.has_extension("cl_no_such_extension"));
  CHECK((device.get_info<info::device::atomic_memory_order_capabilities>().size() == 5));
}

TEST_CASE("a device has no sub-devices and no parent") {
  const sycl::device device;
  CHECK(device.get_info<info::device::partition_properties>().empty());
  CHECK_REFUSED(feature_not_supported, "partition_properties",
                device.create_sub_devices<info::partition_property::partition_equally>(1));
  CHECK_REFUSED(invalid, "not a sub-device", device.get_info<info::device::parent_device>());
}

TEST_CASE("functions, lambdas, aspects and the old classes all select") {
  const sycl::device device;
  const auto of_its_kind = device.is_cpu()   ? sycl::cpu_selector_v
                           : device.is_gpu() ? sycl::gpu_selector_v
                                             : sycl::accelerator_selector_v;
  CHECK((sycl::device(of_its_kind) == device));
  CHECK((sycl::device([](const sycl::device&) { return 0; }) == device));
  CHECK((sycl::device(sycl::aspect_selector()) == device));
  CHECK((sycl::device(sycl::aspect_selector<sycl::aspect::queue_profiling>()) == device));
  CHECK((sycl::device(sycl::aspect_selector(sycl::aspect::queue_profiling, sycl::aspect::usm_host_allocations)) ==
         device));
  CHECK((sycl::device(sycl::aspect_selector({sycl::aspect::queue_profiling}, {sycl::aspect::image})) == device));
  CHECK((sycl::default_selector().select_device() == device));
  CHECK((sycl::queue(sycl::default_selector()).get_device() == device));
  CHECK((sycl::platform(sycl::default_selector_v) == device.get_platform()));
}

TEST_CASE("a selector that accepts nothing is told which devices there are") {
  const std::string name = sycl::device().get_info<info::device::name>();
  CHECK_REFUSED(runtime, name, sycl::queue([](const sycl::device&) { return -1; }));
  CHECK_REFUSED(runtime, name, sycl::device(sycl::aspect_selector(sycl::aspect::image)));
  CHECK_REFUSED(runtime, "accepts no device", sycl::device(sycl::aspect_selector({}, {sycl::aspect::queue_profiling})));
}

TEST_CASE("contexts are distinct, but queues made without one share one") {
  const sycl::device device;
  const sycl::context first(device), second(std::vector{device, device});
  CHECK((first != second));
  CHECK((second.get_devices() == std::vector{device}));
  CHECK((first.get_info<info::context::platform>() == device.get_platform()));
  CHECK((first.get_info<info::context::atomic_fence_scope_capabilities>() ==
         device.get_info<info::device::atomic_fence_scope_capabilities>()));
  CHECK((sycl::queue().get_context() == sycl::queue(device).get_context()));
  CHECK((sycl::queue(first, sycl::default_selector_v).get_context() == first));
  CHECK_REFUSED(invalid, "device", sycl::context(std::vector<sycl::device>()));
}

TEST_CASE("a queue remembers its properties") {
  using namespace sycl::property::queue;
  const sycl::queue plain, ordered{in_order()}, both(sycl::device(), [](auto) {}, {in_order(), enable_profiling()});
  CHECK_FALSE(plain.is_in_order());
  CHECK(ordered.is_in_order());
  CHECK_FALSE(ordered.has_property<enable_profiling>());
  CHECK(both.has_property<enable_profiling>());
  CHECK_NOTHROW(both.get_property<in_order>());
  CHECK_REFUSED(invalid, "has_property", plain.get_property<in_order>());
  CHECK(std::unordered_set{plain, sycl::queue(plain), ordered}.size() == 2);
}

TEST_CASE("a queue that was moved from says so") {
  sycl::queue source;
  const sycl::queue destination = std::move(source);
  CHECK_REFUSED(invalid, "moved from", source.wait()); // NOLINT(bugprone-use-after-move)
}
