// Devices, versions and errors.
#include "runtime/cuda/model/attributes.hpp"
#include "runtime/cuda/runtime_api/api.hpp"

#include <cstring>
#include <utility>

namespace {

/// cudaDeviceProp as CUDA 13 lays it out. The arrays named `unsupported` stand for members that are zero.
struct DeviceProperties {
  char name[256];
  std::array<unsigned char, 16> uuid;
  int unsupported_luid[3];
  size_t global_bytes, shared_per_block;
  int registers_per_block, warp_size;
  size_t largest_pitch;
  int threads_per_block, block[3], grid[3];
  size_t constant_bytes;
  int major, minor;
  size_t texture_alignment, pitch_alignment;
  int compute_units, is_integrated, maps_host_memory;
  int unsupported_textures[39];
  size_t surface_alignment;
  int concurrent_kernels, corrects_errors, unsupported_bus[4], copy_engines, unified_addressing, memory_bus_bits;
  int cache_bytes, unsupported_persistence, threads_per_unit, unsupported_caches[3];
  size_t shared_per_unit;
  int registers_per_unit, managed_memory, unsupported_boards[3], reaches_pageable_memory, concurrent_managed_access;
  int unsupported_preemption, reaches_registered_memory, unsupported_cooperation;
  size_t shared_per_block_on_request;
  int unsupported_page_tables[2], blocks_per_unit, unsupported_windows[3];
  int registers_host_memory, unsupported_sharing[3], memory_pools, unsupported_rest[71];
};
static_assert(sizeof(DeviceProperties) == 1008);

void describe(DeviceProperties& to, const Gpu& gpu) {
  to = {};
  gpu.device.capabilities().name.copy(to.name, sizeof to.name - 1);
  to.uuid = uuid_of(gpu);
  to.global_bytes = gpu.device.capabilities().global_bytes;
  for (int d = 0; d < 3; ++d) {
    to.block[d] = attribute_of(gpu, block_width + d);
    to.grid[d] = attribute_of(gpu, grid_width + d);
  }
  to.constant_bytes = attribute_of(gpu, constant_memory);
  to.major = attribute_of(gpu, major_capability);
  to.minor = attribute_of(gpu, minor_capability);
  to.surface_alignment = attribute_of(gpu, texture_alignment);
#define COPY(member) to.member = attribute_of(gpu, member)
  COPY(shared_per_block), COPY(registers_per_block), COPY(warp_size), COPY(largest_pitch), COPY(threads_per_block);
  COPY(texture_alignment), COPY(pitch_alignment), COPY(compute_units), COPY(is_integrated), COPY(maps_host_memory);
  COPY(concurrent_kernels), COPY(corrects_errors), COPY(copy_engines), COPY(unified_addressing), COPY(memory_bus_bits);
  COPY(cache_bytes), COPY(threads_per_unit), COPY(shared_per_unit), COPY(registers_per_unit), COPY(managed_memory);
  COPY(reaches_pageable_memory), COPY(concurrent_managed_access), COPY(reaches_registered_memory);
  COPY(shared_per_block_on_request), COPY(blocks_per_unit), COPY(registers_host_memory), COPY(memory_pools);
#undef COPY
}

/// A failed kernel's error cannot be cleared.
Status pending_error() {
  const auto& stack = context_stack();
  return last_error() != success || stack.empty() ? last_error() : stack.back()->gpu.fault.load();
}

int report_error(const char* name, bool clears) {
  const Status before = last_error(), pending = pending_error();
  Call{this_api, name, "", false, {}}.run([&] { require(pending == success, pending); });
  last_error() = clears ? success : before;
  return pending;
}

} // namespace

SPOKE_EXPORT int cudaGetLastError() { return report_error(__func__, true); }
SPOKE_EXPORT int cudaPeekAtLastError() { return report_error(__func__, false); }
SPOKE_EXPORT const char* cudaGetErrorName(int status) {
  return text_of(status) ? text_of(status)->runtime_name : "unrecognized error code";
}
SPOKE_EXPORT const char* cudaGetErrorString(int status) {
  return text_of(status) ? text_of(status)->description : "unrecognized error code";
}

CALL(cudaDriverGetVersion, (int* version), version) { out(version) = api_version; }
CALL(cudaRuntimeGetVersion, (int* version), version) { out(version) = api_version; }

CALL(cudaGetDeviceCount, (int* count), count) {
  out(count) = 0;
  *count = gpus().size();
}
CALL(cudaGetDevice, (int* device), device) { out(device) = current_context().gpu.ordinal; }
CALL(cudaSetDevice, (int device), device) { set_current(gpu_at(device).primary); }
CALL(cudaInitDevice, (int device, unsigned device_flags, unsigned flags), device, device_flags, flags) {
  Gpu& gpu = gpu_at(device);
  if (flags != 0) gpu.primary->flags = device_flags;
}
CALL(cudaChooseDevice, (int* device, const void* properties), device, properties) { out(device) = gpu_at(0).ordinal; }
CALL(cudaSetDeviceFlags, (unsigned flags), flags) { current_context().flags = flags; }
CALL(cudaGetDeviceFlags, (unsigned* flags), flags) {
  constexpr unsigned maps_host = 8;
  out(flags) = current_context().flags | maps_host;
}
CALL(cudaGetDeviceProperties, (DeviceProperties * properties, int device), properties, device) {
  describe(out(properties), gpu_at(device));
}
CALL(cudaDeviceGetAttribute, (int* value, int attribute, int device), value, attribute, device) {
  out(value) = attribute_of(gpu_at(device), attribute);
}

CALL(cudaDeviceSynchronize, ()) { current_context().gpu.synchronise(); }
CALL(cudaDeviceReset, ()) {
  current_context().gpu.reset(*current_context().gpu.primary);
  last_error() = success;
}

CALL(cudaDeviceGetLimit, (size_t* value, int limit), value, limit) { out(value) = current_gpu().limit(limit); }
CALL(cudaDeviceSetLimit, (int limit, size_t value), limit, value) { current_gpu().set_limit(limit, value); }
CALL(cudaDeviceGetCacheConfig, (int* preference), preference) { out(preference) = current_gpu().cache_preference; }
CALL(cudaDeviceSetCacheConfig, (int preference), preference) { current_gpu().cache_preference = preference; }
CALL(cudaDeviceGetSharedMemConfig, (int* banks), banks) { out(banks) = 1; }
CALL(cudaDeviceSetSharedMemConfig, (int banks), banks) { require(banks >= 0 && banks <= 2); }
CALL(cudaDeviceGetStreamPriorityRange, (int* least, int* greatest), least, greatest) {
  for (int* priority : {least, greatest})
    if (priority != nullptr) *priority = 0;
}

CALL(cudaDeviceCanAccessPeer, (int* can, int device, int peer), can, device, peer) {
  gpu_at(device);
  gpu_at(peer);
  out(can) = 0;
}
CALL(cudaDeviceEnablePeerAccess, (int peer, unsigned flags), peer, flags) { throw Failure{no_peer_access}; }

// No profiler can be attached.
CALL(cudaProfilerStart, ()) { current_gpu(); }
CALL(cudaProfilerStop, ()) { current_gpu(); }
