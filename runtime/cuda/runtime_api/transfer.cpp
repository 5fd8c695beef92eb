// Copies and fills.
#include "runtime/cuda/model/transfer.hpp"

#include "runtime/cuda/model/gpu.hpp"
#include "runtime/cuda/runtime_api/api.hpp"
#include "runtime/cuda/runtime_api/boxes.hpp"
#include "runtime/cuda/runtime_api/symbols.hpp"

namespace {

struct BoxSide {
  void* array;
  Triple position;
  PitchedPointer memory;
};

struct BoxCopy {
  BoxSide from, to;
  Triple extent;
  int direction;
};

spoke::core::Place place_of(PitchedPointer box, Triple at = {}) {
  return rows_at(static_cast<char*>(box.pointer) + (at.z * box.height + at.y) * box.pitch + at.x, box.pitch,
                 box.pitch * box.height);
}

void copy_box(const BoxCopy* given, Ordering ordering) {
  const auto& [from, to, extent, direction] = out(given);
  if (from.array != nullptr || to.array != nullptr) throw Failure{not_supported, "CUDA arrays are not supported"};
  copy(place_of(to.memory, to.position), place_of(from.memory, from.position), {extent.x, extent.y, extent.z},
       direction, ordering);
}

void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
               int direction, Ordering ordering) {
  require(width <= to_pitch && width <= from_pitch, invalid_pitch);
  copy(rows_at(to, to_pitch), rows_at(from, from_pitch), {width, height, 1}, direction, ordering);
}

void* within(const void* symbol, size_t offset, size_t bytes, int direction, Direction from_host) {
  const std::span<std::byte> variable = variable_for(symbol);
  require(offset <= variable.size() && bytes <= variable.size() - offset);
  require(direction == from_host || direction == device_to_device || direction == any_direction, invalid_direction);
  return variable.data() + offset;
}

} // namespace

STREAM_CALL(cudaMemcpy, _ptds, (void* to, const void* from, size_t bytes, int kind), to, from, bytes, kind) {
  copy(to, from, bytes, kind, Synchronous{});
}
STREAM_CALL(cudaMemcpyAsync, _ptsz, (void* to, const void* from, size_t bytes, int kind, void* stream), to, from, bytes,
            kind, stream) {
  copy(to, from, bytes, kind, stream);
}
CALL(cudaMemcpyPeer, (void* to, int to_device, const void* from, int from_device, size_t bytes), to, to_device, from,
     from_device, bytes) {
  gpu_at(from_device).synchronise();
  gpu_at(to_device).synchronise();
  copy(to, from, bytes, device_to_device, Synchronous{});
  current_gpu().synchronise();
}
CALL(cudaMemcpyPeerAsync, (void* to, int to_device, const void* from, int from_device, size_t bytes, void* stream), to,
     to_device, from, from_device, bytes, stream) {
  copy(to, from, bytes, device_to_device, stream);
}

STREAM_CALL(cudaMemcpy2D, _ptds,
            (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, int kind), to,
            to_pitch, from, from_pitch, width, height, kind) {
  copy_rows(to, to_pitch, from, from_pitch, width, height, kind, Synchronous{});
}
STREAM_CALL(cudaMemcpy2DAsync, _ptsz,
            (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, int kind,
             void* stream),
            to, to_pitch, from, from_pitch, width, height, kind, stream) {
  copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream);
}
STREAM_CALL(cudaMemcpy3D, _ptds, (const BoxCopy* parameters), parameters) { copy_box(parameters, Synchronous{}); }
STREAM_CALL(cudaMemcpy3DAsync, _ptsz, (const BoxCopy* parameters, void* stream), parameters, stream) {
  copy_box(parameters, stream);
}

STREAM_CALL(cudaMemcpyToSymbol, _ptds, (const void* symbol, const void* from, size_t bytes, size_t offset, int kind),
            symbol, from, bytes, offset, kind) {
  copy(within(symbol, offset, bytes, kind, host_to_device), from, bytes, kind, Synchronous{});
}
STREAM_CALL(cudaMemcpyToSymbolAsync, _ptsz,
            (const void* symbol, const void* from, size_t bytes, size_t offset, int kind, void* stream), symbol, from,
            bytes, offset, kind, stream) {
  copy(within(symbol, offset, bytes, kind, host_to_device), from, bytes, kind, stream);
}
STREAM_CALL(cudaMemcpyFromSymbol, _ptds, (void* to, const void* symbol, size_t bytes, size_t offset, int kind), to,
            symbol, bytes, offset, kind) {
  copy(to, within(symbol, offset, bytes, kind, device_to_host), bytes, kind, Synchronous{});
}
STREAM_CALL(cudaMemcpyFromSymbolAsync, _ptsz,
            (void* to, const void* symbol, size_t bytes, size_t offset, int kind, void* stream), to, symbol, bytes,
            offset, kind, stream) {
  copy(to, within(symbol, offset, bytes, kind, device_to_host), bytes, kind, stream);
}
CALL(cudaGetSymbolAddress, (void** pointer, const void* symbol), pointer, symbol) {
  out(pointer) = variable_for(symbol).data();
}
CALL(cudaGetSymbolSize, (size_t* bytes, const void* symbol), bytes, symbol) {
  out(bytes) = variable_for(symbol).size();
}

STREAM_CALL(cudaMemset, _ptds, (void* to, int value, size_t bytes), to, value, bytes) {
  fill({to}, value, 1, {bytes, 1, 1}, Synchronous{});
}
STREAM_CALL(cudaMemsetAsync, _ptsz, (void* to, int value, size_t bytes, void* stream), to, value, bytes, stream) {
  fill({to}, value, 1, {bytes, 1, 1}, stream);
}
STREAM_CALL(cudaMemset2D, _ptds, (void* to, size_t pitch, int value, size_t width, size_t height), to, pitch, value,
            width, height) {
  fill(rows_at(to, pitch), value, 1, {width, height, 1}, Synchronous{});
}
STREAM_CALL(cudaMemset2DAsync, _ptsz, (void* to, size_t pitch, int value, size_t width, size_t height, void* stream),
            to, pitch, value, width, height, stream) {
  fill(rows_at(to, pitch), value, 1, {width, height, 1}, stream);
}
STREAM_CALL(cudaMemset3D, _ptds, (PitchedPointer to, int value, Triple extent), to, value, extent) {
  fill(place_of(to), value, 1, {extent.x, extent.y, extent.z}, Synchronous{});
}
STREAM_CALL(cudaMemset3DAsync, _ptsz, (PitchedPointer to, int value, Triple extent, void* stream), to, value, extent,
            stream) {
  fill(place_of(to), value, 1, {extent.x, extent.y, extent.z}, stream);
}
