// Allocations, pools and registered host memory.
#pragma once

#include "runtime/core/memory.hpp"
#include "runtime/cuda/model/gpu.hpp"

namespace spoke::cuda {

using core::MemoryKind;

/// Null for no bytes.
void* allocate(MemoryKind kind, std::size_t bytes);
/// Waits for the device first, as CUDA does. Pinned memory has its own calls.
void free_memory(void* pointer, bool is_pinned);
void free_all_of(const Context& context);
/// Returns the pitch.
std::size_t allocate_rows(void** pointer, std::size_t row_bytes, std::size_t rows);
void memory_info(std::size_t* available, std::size_t* total);

void register_host(void* pointer, std::size_t bytes);
void unregister_host(void* pointer);
/// The device's address of pinned or registered memory, which is the host's.
void* mapped_address(void* host);

struct Region {
  std::byte* start;
  std::size_t bytes;
  /// Registered memory is `host`.
  MemoryKind kind;
  int ordinal;
};
/// Nothing for pageable memory. Allocations of SYCL are found too.
std::optional<Region> region_of(const void* pointer);

/// A pool keeps no memory back. It only counts what is in use.
void* default_pool(int ordinal);
void* current_pool(int ordinal);
void set_current_pool(int ordinal, void* pool);
struct PoolProperties {
  int allocation_type, handle_types, location_type, location;
};
void* create_pool(const PoolProperties* properties);
void destroy_pool(void* pool);
void trim_pool(void* pool);
void get_pool_attribute(void* pool, int attribute, void* value);
void set_pool_attribute(void* pool, int attribute, const void* value);
/// With no pool, from the current one of the stream's device.
void* allocate_in_stream(std::size_t bytes, void* pool, void* stream);
void free_in_stream(void* pointer, void* stream);

} // namespace spoke::cuda
