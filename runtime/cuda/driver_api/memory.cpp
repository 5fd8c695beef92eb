// Allocations, pools, copies and fills.
#include "runtime/cuda/model/memory.hpp"

#include "runtime/cuda/driver_api/api.hpp"
#include "runtime/cuda/model/stream.hpp"
#include "runtime/cuda/model/transfer.hpp"

#include <cstring>

namespace {

enum MemoryType : int { on_host = 1, on_device, in_array };

struct RowsSide {
  size_t x, y;
  int type;
  char *host, *device;
  void* array;
  size_t pitch;
};

struct RowsCopy {
  RowsSide from, to;
  size_t width, height;
};

struct Location {
  int type, id;
};

spoke::core::Place place_of(const RowsSide& side) {
  if (side.type == in_array) throw Failure{not_supported, "CUDA arrays are not supported"};
  return rows_at((side.type == on_host ? side.host : side.device) + side.y * side.pitch + side.x, side.pitch);
}

void copy_rows(const RowsCopy* given, Ordering ordering) {
  const auto& [from, to, width, height] = out(given);
  copy(place_of(to), place_of(from), {width, height, 1}, any_direction, ordering);
}

void allocate_some(void** pointer, MemoryKind kind, size_t bytes) {
  require(pointer != nullptr && bytes != 0);
  *pointer = allocate(kind, bytes);
}

void describe_pointer(void* value, int attribute, void* pointer) {
  enum : int {
    context = 1,
    type,
    device_address,
    host_address,
    is_managed = 8,
    ordinal,
    range_start = 11,
    range_size,
    is_mapped
  };
  const std::optional<Region> region = region_of(pointer);
  require(region && value != nullptr);
  const auto give = [&](auto answer) { std::memcpy(value, &answer, sizeof answer); };
  switch (attribute) {
  case context: return give(static_cast<void*>(gpu_at(region->ordinal).primary.get()));
  case type: return give(region->kind == MemoryKind::host ? on_host : on_device);
  case device_address: return give(region->kind == MemoryKind::host ? mapped_address(pointer) : pointer);
  case host_address: require(region->kind != MemoryKind::device); return give(pointer);
  case is_managed: return give(int{region->kind == MemoryKind::shared});
  case ordinal: return give(region->ordinal);
  case range_start: return give(region->start);
  case range_size: return give(region->bytes);
  case is_mapped: return give(1);
  default: throw Failure{not_supported, "pointer attribute " + std::to_string(attribute) + " is not supported"};
  }
}

} // namespace

CALL(cuMemAlloc_v2, (void** pointer, size_t bytes), pointer, bytes) {
  allocate_some(pointer, MemoryKind::device, bytes);
}
CALL(cuMemAllocHost_v2, (void** pointer, size_t bytes), pointer, bytes) {
  allocate_some(pointer, MemoryKind::host, bytes);
}
CALL(cuMemHostAlloc, (void** pointer, size_t bytes, unsigned flags), pointer, bytes, flags) {
  allocate_some(pointer, MemoryKind::host, bytes);
}
CALL(cuMemAllocManaged, (void** pointer, size_t bytes, unsigned flags), pointer, bytes, flags) {
  allocate_some(pointer, MemoryKind::shared, bytes);
}
CALL(cuMemAllocPitch_v2, (void** pointer, size_t* pitch, size_t width, size_t height, unsigned element), pointer, pitch,
     width, height, element) {
  require(pointer != nullptr && pitch != nullptr);
  *pitch = allocate_rows(pointer, width, height);
}
CALL(cuMemFree_v2, (void* pointer), pointer) { free_memory(pointer, false); }
CALL(cuMemFreeHost, (void* pointer), pointer) { free_memory(pointer, true); }
CALL(cuMemGetInfo_v2, (size_t* available, size_t* total), available, total) { memory_info(available, total); }
CALL(cuMemGetAddressRange_v2, (void** start, size_t* bytes, void* pointer), start, bytes, pointer) {
  const std::optional<Region> region = region_of(pointer);
  require(region.has_value(), not_found);
  if (start != nullptr) *start = region->start;
  if (bytes != nullptr) *bytes = region->bytes;
}
CALL(cuMemHostRegister_v2, (void* pointer, size_t bytes, unsigned flags), pointer, bytes, flags) {
  register_host(pointer, bytes);
}
CALL(cuMemHostUnregister, (void* pointer), pointer) { unregister_host(pointer); }
CALL(cuMemHostGetDevicePointer_v2, (void** address, void* host, unsigned flags), address, host, flags) {
  out(address) = mapped_address(host);
}
CALL(cuPointerGetAttribute, (void* value, int attribute, void* pointer), value, attribute, pointer) {
  describe_pointer(value, attribute, pointer);
}

// These two are hints.
STREAM_CALL(cuMemPrefetchAsync_v2, _ptsz, (void* pointer, size_t bytes, Location to, unsigned flags, void* stream),
            pointer, bytes, to, flags, stream) {
  stream_for(stream);
}
CALL(cuMemAdvise_v2, (void* pointer, size_t bytes, int advice, Location location), pointer, bytes, advice, location) {
  current_gpu();
}

STREAM_CALL(cuMemAllocAsync, _ptsz, (void** pointer, size_t bytes, void* stream), pointer, bytes, stream) {
  out(pointer) = nullptr;
  *pointer = allocate_in_stream(bytes, nullptr, stream);
}
STREAM_CALL(cuMemAllocFromPoolAsync, _ptsz, (void** pointer, size_t bytes, void* pool, void* stream), pointer, bytes,
            pool, stream) {
  require(pointer != nullptr && pool != nullptr);
  *pointer = allocate_in_stream(bytes, pool, stream);
}
STREAM_CALL(cuMemFreeAsync, _ptsz, (void* pointer, void* stream), pointer, stream) { free_in_stream(pointer, stream); }
CALL(cuDeviceGetDefaultMemPool, (void** pool, int device), pool, device) { out(pool) = default_pool(device); }
CALL(cuDeviceGetMemPool, (void** pool, int device), pool, device) { out(pool) = current_pool(device); }
CALL(cuDeviceSetMemPool, (int device, void* pool), device, pool) { set_current_pool(device, pool); }
CALL(cuMemPoolCreate, (void** pool, const PoolProperties* properties), pool, properties) {
  out(pool) = create_pool(properties);
}
CALL(cuMemPoolDestroy, (void* pool), pool) { destroy_pool(pool); }
CALL(cuMemPoolTrimTo, (void* pool, size_t bytes), pool, bytes) { trim_pool(pool); }
CALL(cuMemPoolGetAttribute, (void* pool, int attribute, void* value), pool, attribute, value) {
  get_pool_attribute(pool, attribute, value);
}
CALL(cuMemPoolSetAttribute, (void* pool, int attribute, void* value), pool, attribute, value) {
  set_pool_attribute(pool, attribute, value);
}

#define COPIES(name, in_stream, direction)                                                                             \
  STREAM_CALL(name, _ptds, (void* to, const void* from, size_t bytes), to, from, bytes) {                              \
    copy(to, from, bytes, direction, Synchronous{});                                                                   \
  }                                                                                                                    \
  STREAM_CALL(in_stream, _ptsz, (void* to, const void* from, size_t bytes, void* stream), to, from, bytes, stream) {   \
    copy(to, from, bytes, direction, stream);                                                                          \
  }

COPIES(cuMemcpy, cuMemcpyAsync, any_direction)
COPIES(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, host_to_device)
COPIES(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, device_to_host)
COPIES(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, device_to_device)
STREAM_CALL(cuMemcpy2D_v2, _ptds, (const RowsCopy* parameters), parameters) { copy_rows(parameters, Synchronous{}); }
STREAM_CALL(cuMemcpy2DUnaligned_v2, _ptds, (const RowsCopy* parameters), parameters) {
  copy_rows(parameters, Synchronous{});
}
STREAM_CALL(cuMemcpy2DAsync_v2, _ptsz, (const RowsCopy* parameters, void* stream), parameters, stream) {
  copy_rows(parameters, stream);
}

#define FILLS(bits)                                                                                                    \
  STREAM_CALL(cuMemsetD##bits##_v2, _ptds, (void* to, std::uint##bits##_t value, size_t count), to, value, count) {    \
    fill({to}, value, sizeof value, {count, 1, 1}, Synchronous{});                                                     \
  }                                                                                                                    \
  STREAM_CALL(cuMemsetD##bits##Async, _ptsz, (void* to, std::uint##bits##_t value, size_t count, void* stream), to,    \
              value, count, stream) {                                                                                  \
    fill({to}, value, sizeof value, {count, 1, 1}, stream);                                                            \
  }                                                                                                                    \
  STREAM_CALL(cuMemsetD2D##bits##_v2, _ptds,                                                                           \
              (void* to, size_t pitch, std::uint##bits##_t value, size_t width, size_t height), to, pitch, value,      \
              width, height) {                                                                                         \
    fill(rows_at(to, pitch), value, sizeof value, {width, height, 1}, Synchronous{});                                  \
  }                                                                                                                    \
  STREAM_CALL(cuMemsetD2D##bits##Async, _ptsz,                                                                         \
              (void* to, size_t pitch, std::uint##bits##_t value, size_t width, size_t height, void* stream), to,      \
              pitch, value, width, height, stream) {                                                                   \
    fill(rows_at(to, pitch), value, sizeof value, {width, height, 1}, stream);                                         \
  }

FILLS(8)
FILLS(16)
FILLS(32)
