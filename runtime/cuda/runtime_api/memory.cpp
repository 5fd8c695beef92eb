// Allocations and pools.
#include "runtime/cuda/model/memory.hpp"

#include "runtime/cuda/model/stream.hpp"
#include "runtime/cuda/runtime_api/api.hpp"
#include "runtime/cuda/runtime_api/boxes.hpp"

namespace {

struct PointerAttributes {
  int type, device;
  void *on_device, *on_host;
  long reserved[8];
};

struct Location {
  int type, id;
};

} // namespace

CALL(cudaMalloc, (void** pointer, size_t bytes), pointer, bytes) {
  out(pointer) = nullptr;
  *pointer = allocate(MemoryKind::device, bytes);
}
CALL(cudaMallocHost, (void** pointer, size_t bytes), pointer, bytes) {
  out(pointer) = nullptr;
  *pointer = allocate(MemoryKind::host, bytes);
}
CALL(cudaHostAlloc, (void** pointer, size_t bytes, unsigned flags), pointer, bytes, flags) {
  work_of_cudaMallocHost(pointer, bytes);
}
CALL(cudaMallocManaged, (void** pointer, size_t bytes, unsigned flags), pointer, bytes, flags) {
  out(pointer) = nullptr;
  require(flags == 1 || flags == 2);
  *pointer = allocate(MemoryKind::shared, bytes);
}
CALL(cudaMallocPitch, (void** pointer, size_t* pitch, size_t width, size_t height), pointer, pitch, width, height) {
  require(pointer != nullptr && pitch != nullptr);
  *pitch = allocate_rows(pointer, width, height);
}
CALL(cudaMalloc3D, (PitchedPointer * box, Triple extent), box, extent) {
  size_t rows = 0;
  require(!__builtin_mul_overflow(extent.y, extent.z, &rows), out_of_memory);
  out(box) = {nullptr, 0, extent.x, extent.y};
  box->pitch = allocate_rows(&box->pointer, extent.x, rows);
}
CALL(cudaFree, (void* pointer), pointer) { free_memory(pointer, false); }
CALL(cudaFreeHost, (void* pointer), pointer) { free_memory(pointer, true); }
CALL(cudaMemGetInfo, (size_t* available, size_t* total), available, total) { memory_info(available, total); }

CALL(cudaHostRegister, (void* pointer, size_t bytes, unsigned flags), pointer, bytes, flags) {
  register_host(pointer, bytes);
}
CALL(cudaHostUnregister, (void* pointer), pointer) { unregister_host(pointer); }
CALL(cudaHostGetDevicePointer, (void** on_device, void* on_host, unsigned flags), on_device, on_host, flags) {
  out(on_device) = mapped_address(on_host);
}

CALL(cudaPointerGetAttributes, (PointerAttributes * attributes, void* pointer), attributes, pointer) {
  constexpr int no_ordinal = -2;
  const bool reaches_host = current_gpu().device.capabilities().system_pointers;
  const std::optional<Region> region = region_of(pointer);
  out(attributes) = {0, no_ordinal, nullptr, pointer};
  if (!region) return;
  attributes->type = region->kind == MemoryKind::host ? 1 : region->kind == MemoryKind::device ? 2 : 3;
  attributes->device = region->ordinal;
  if (reaches_host || spoke::core::find_allocation(pointer)) attributes->on_device = pointer;
  if (region->kind == MemoryKind::device) attributes->on_host = nullptr;
}

// These three are hints.
STREAM_CALL(cudaMemPrefetchAsync, _ptsz, (const void* pointer, size_t bytes, Location to, unsigned flags, void* stream),
            pointer, bytes, to, flags, stream) {
  stream_for(stream);
}
CALL(cudaMemAdvise, (const void* pointer, size_t bytes, int advice, Location location), pointer, bytes, advice,
     location) {
  current_gpu();
}
STREAM_CALL(cudaStreamAttachMemAsync, _ptsz, (void* stream, void* pointer, size_t bytes, unsigned flags), stream,
            pointer, bytes, flags) {
  stream_for(stream);
}

STREAM_CALL(cudaMallocAsync, _ptsz, (void** pointer, size_t bytes, void* stream), pointer, bytes, stream) {
  out(pointer) = nullptr;
  *pointer = allocate_in_stream(bytes, nullptr, stream);
}
STREAM_CALL(cudaMallocFromPoolAsync, _ptsz, (void** pointer, size_t bytes, void* pool, void* stream), pointer, bytes,
            pool, stream) {
  require(pointer != nullptr && pool != nullptr);
  *pointer = allocate_in_stream(bytes, pool, stream);
}
STREAM_CALL(cudaFreeAsync, _ptsz, (void* pointer, void* stream), pointer, stream) { free_in_stream(pointer, stream); }
CALL(cudaDeviceGetDefaultMemPool, (void** pool, int device), pool, device) { out(pool) = default_pool(device); }
CALL(cudaDeviceGetMemPool, (void** pool, int device), pool, device) { out(pool) = current_pool(device); }
CALL(cudaDeviceSetMemPool, (int device, void* pool), device, pool) { set_current_pool(device, pool); }
CALL(cudaMemPoolCreate, (void** pool, const PoolProperties* properties), pool, properties) {
  out(pool) = create_pool(properties);
}
CALL(cudaMemPoolDestroy, (void* pool), pool) { destroy_pool(pool); }
CALL(cudaMemPoolTrimTo, (void* pool, size_t bytes), pool, bytes) { trim_pool(pool); }
CALL(cudaMemPoolGetAttribute, (void* pool, int attribute, void* value), pool, attribute, value) {
  get_pool_attribute(pool, attribute, value);
}
CALL(cudaMemPoolSetAttribute, (void* pool, int attribute, void* value), pool, attribute, value) {
  set_pool_attribute(pool, attribute, value);
}
