// What a device says of itself. It is a GPU of compute capability 8.0 without textures, with the real device's sizes.
#pragma once

#include "runtime/cuda/model/gpu.hpp"

namespace spoke::cuda {

/// Numbered as in both APIs. Those that are not named are zero.
enum DeviceAttribute : int {
  threads_per_block = 1,
  block_width,
  block_height,
  block_depth,
  grid_width,
  grid_height,
  grid_depth,
  shared_per_block,
  constant_memory,
  warp_size,
  largest_pitch,
  registers_per_block,
  clock_khz,
  texture_alignment,
  overlaps_copies,
  compute_units,
  is_integrated = 18,
  maps_host_memory,
  concurrent_kernels = 31,
  corrects_errors,
  memory_clock_khz = 36,
  memory_bus_bits,
  cache_bytes,
  threads_per_unit,
  copy_engines,
  unified_addressing,
  pitch_alignment = 51,
  major_capability = 75,
  minor_capability,
  shared_per_unit = 81,
  registers_per_unit,
  managed_memory,
  single_to_double_ratio = 87,
  reaches_pageable_memory,
  concurrent_managed_access,
  reaches_registered_memory = 91,
  shared_per_block_on_request = 97,
  registers_host_memory = 99,
  blocks_per_unit = 106,
  memory_pools = 115,
  last_device_attribute = 147,
};

int attribute_of(const Gpu& gpu, int attribute);
std::array<unsigned char, 16> uuid_of(const Gpu& gpu);

/// As 1000 * major + 10 * minor.
inline constexpr int api_version = 13000;

} // namespace spoke::cuda
