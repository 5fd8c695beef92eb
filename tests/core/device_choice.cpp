// Choosing devices and routes from capability records.
#include "runtime/core/device_choice.hpp"

#include <doctest/doctest.h>

using namespace spoke::core;

namespace {

Capabilities record(const char* name, DeviceType type, unsigned compute_units = 8, bool unified = false) {
  Capabilities device;
  device.name = name;
  device.type = type;
  device.compute_units = compute_units;
  device.unified_memory = unified;
  device.available = device.has_compiler = true;
  device.opencl_version = 300;
  device.address_bits = 64;
  device.max_group_size = device.max_allocation_bytes = device.global_bytes = 1024;
  device.pointer_memory = spoke::opencl::PointerMemory::usm;
  return device;
}

using Indices = std::vector<std::size_t>;

} // namespace

TEST_CASE("the default device is a discrete GPU, then an integrated one, then a CPU") {
  const auto cpu = record("Big CPU", DeviceType::cpu, 512), laptop = record("Laptop 96", DeviceType::gpu, 96, true),
             card = record("Card 4090", DeviceType::gpu, 20);
  const std::vector<const Capabilities*> all{&cpu, &laptop, &card};
  CHECK(match_devices(all, "") == Indices{2, 1, 0});
  CHECK(match_devices(all, "GPU") == Indices{2, 1});
  CHECK(match_devices(all, "cpu") == Indices{0});
  CHECK(match_devices(all, "1") == Indices{1});
  CHECK(match_devices(all, "lapTOP") == Indices{1});
  CHECK(match_devices(all, "4090") == Indices{2});
  for (const char* nothing : {"3", "-1", "accelerator", "99999999999999999999999"})
    CHECK(match_devices(all, nothing).empty());
}

TEST_CASE("a GPU with only plain buffers is used only if it is asked for or alone") {
  const auto cpu = record("CPU", DeviceType::cpu);
  auto card = record("Card", DeviceType::gpu, 100);
  card.pointer_memory = spoke::opencl::PointerMemory::coarse_svm;
  const std::vector<const Capabilities*> all{&card, &cpu};
  CHECK(match_devices(all, "") == Indices{0, 1});
  card.pointer_memory = spoke::opencl::PointerMemory::buffers;
  CHECK(why_unusable(card, {}).empty());
  CHECK(match_devices(all, "") == Indices{1, 0});
  CHECK(match_devices(all, "gpu") == Indices{0});
}

TEST_CASE("the route follows the driver unless it is forced") {
  auto device = record("x", DeviceType::gpu);
  CHECK(route_for(device, parse_route("")) == Route::source);
  CHECK(why_unusable(device, Route::spirv).find("SPOKE_ROUTE") != std::string::npos);
  device.spirv_version = 140;
  CHECK(route_for(device, parse_route("")) == Route::spirv);
  CHECK(route_for(device, parse_route("source")) == Route::source);
  CHECK(why_unusable(device, Route::spirv).empty());
  CHECK_THROWS_WITH(parse_route("ptx"), doctest::Contains("SPOKE_ROUTE is 'ptx'"));
}

TEST_CASE("an unusable device says why") {
  auto device = record("x", DeviceType::gpu);
  device.max_group_size = 0;
  CHECK(why_unusable(device, {}) == "its driver does not report its limits");
  device.has_compiler = false;
  CHECK(why_unusable(device, {}) == "its driver has no compiler");
}
