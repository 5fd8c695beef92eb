// Device attributes from the capability record.
#include "runtime/cuda/model/attributes.hpp"

#include "runtime/cuda/fat_binary.hpp"

#include <algorithm>

namespace spoke::cuda {

int attribute_of(const Gpu& gpu, int attribute) {
  require(attribute >= 1 && attribute <= last_device_attribute);
  const core::Capabilities& has = gpu.device.capabilities();
  const auto up_to = [](std::uint64_t value, std::uint64_t most) { return static_cast<int>(std::min(value, most)); };
  constexpr std::uint64_t usual_shared = 48 << 10, most_shared = 163 << 10;
  switch (attribute) {
  case threads_per_block: return up_to(has.max_group_size, ptx::most_block_threads);
  case block_width:
  case block_height: return up_to(has.max_group_extents[attribute - block_width], ptx::most_block_threads);
  case block_depth: return up_to(has.max_group_extents[2], 64);
  case grid_width:
  case largest_pitch: return INT32_MAX;
  case grid_height:
  case grid_depth: return 65535;
  case shared_per_block: return up_to(has.local_bytes, usual_shared);
  case shared_per_unit:
  case shared_per_block_on_request: return up_to(has.local_bytes, most_shared);
  case constant_memory:
  case registers_per_block:
  case registers_per_unit: return 65536;
  case warp_size:
  case pitch_alignment:
  case blocks_per_unit: return 32;
  case texture_alignment: return 512;
  case threads_per_unit: return 2048;
  // OpenCL does not tell the memory's clock or width, and programs divide by them.
  case memory_clock_khz:
  case clock_khz: return up_to(std::max(has.clock_mhz, 1000U) * std::uint64_t{1000}, INT32_MAX);
  case memory_bus_bits: return 128;
  case single_to_double_ratio: return 2;
  case compute_units: return up_to(has.compute_units, INT32_MAX);
  case cache_bytes: return up_to(has.cache_bytes, INT32_MAX);
  case major_capability: return architecture / 10;
  case minor_capability: return architecture % 10;
  case is_integrated: return has.unified_memory;
  case corrects_errors: return has.error_correction;
  case reaches_pageable_memory:
  case reaches_registered_memory: return has.system_pointers;
  case concurrent_managed_access: return has.concurrent_atomics;
  case overlaps_copies:
  case maps_host_memory:
  case concurrent_kernels:
  case copy_engines:
  case unified_addressing:
  case managed_memory:
  case registers_host_memory:
  case memory_pools: return 1;
  default: return 0;
  }
}

std::array<unsigned char, 16> uuid_of(const Gpu& gpu) {
  const std::uint64_t name = std::hash<std::string>()(gpu.device.capabilities().name);
  return std::bit_cast<std::array<unsigned char, 16>>(std::array<std::uint64_t, 2>{name, gpu.device.index()});
}

} // namespace spoke::cuda
