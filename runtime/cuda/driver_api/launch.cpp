// Launches, and questions about functions.
#include "runtime/cuda/model/launch.hpp"

#include "runtime/cuda/driver_api/api.hpp"
#include "runtime/cuda/model/attributes.hpp"

namespace {

/// The largest block that keeps most threads resident.
void suggest_block(int* grid, int* block, Function& function, size_t (*bytes_for)(int), size_t bytes, int limit) {
  const int most = attribute_of(function, max_threads);
  out(grid) = out(block) = 0;
  int best = 0;
  for (int size = limit > 0 ? std::min(limit, most) : most; size > 0; size = (size - 1) / 32 * 32) {
    const int blocks = occupancy(function, size, bytes_for != nullptr ? bytes_for(size) : bytes);
    if (blocks * size <= best) continue;
    best = blocks * size;
    *block = size;
    *grid = blocks * attribute_of(current_gpu(), compute_units);
  }
}

} // namespace

STREAM_CALL(cuLaunchKernel, _ptsz,
            (void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
             unsigned block_z, unsigned shared_bytes, void* stream, void** arguments, void** extra),
            function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream, arguments, extra) {
  launch(*functions().get(function), {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream},
         arguments, extra);
}
STREAM_CALL(cuLaunchKernelEx, _ptsz,
            (const LongConfiguration<unsigned>* configuration, void* function, void** arguments, void** extra),
            configuration, function, arguments, extra) {
  launch(*functions().get(function), configuration, arguments, extra);
}

CALL(cuFuncGetAttribute, (int* value, int attribute, void* function), value, attribute, function) {
  out(value) = attribute_of(*functions().get(function), attribute);
}
CALL(cuFuncSetAttribute, (void* function, int attribute, int value), function, attribute, value) {
  set_attribute(*functions().get(function), attribute, value);
}
CALL(cuFuncSetCacheConfig, (void* function, int preference), function, preference) { functions().get(function); }
CALL(cuFuncGetName, (const char** name, void* function), name, function) {
  out(name) = functions().get(function)->name.c_str();
}
CALL(cuFuncGetModule, (void** module, void* function), module, function) {
  out(module) = functions().get(function)->module.get();
}
CALL(cuFuncGetParamInfo, (void* function, size_t index, size_t* offset, size_t* bytes), function, index, offset,
     bytes) {
  const auto& parameters = functions().get(function)->kernel().signature.parameters;
  require(index < parameters.size());
  out(offset) = parameters[index].offset;
  if (bytes != nullptr) *bytes = parameters[index].size;
}

CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, void* function, int block_size, size_t shared_bytes),
     blocks, function, block_size, shared_bytes) {
  out(blocks) = occupancy(*functions().get(function), block_size, shared_bytes);
}
CALL(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
     (int* blocks, void* function, int block_size, size_t shared_bytes, unsigned flags), blocks, function, block_size,
     shared_bytes, flags) {
  out(blocks) = occupancy(*functions().get(function), block_size, shared_bytes);
}
CALL(cuOccupancyAvailableDynamicSMemPerBlock, (size_t* shared_bytes, void* function, int blocks, int block_size),
     shared_bytes, function, blocks, block_size) {
  out(shared_bytes) = shared_bytes_for(*functions().get(function), blocks, block_size);
}
CALL(cuOccupancyMaxPotentialBlockSize,
     (int* grid, int* block, void* function, size_t (*bytes_for)(int), size_t bytes, int limit), grid, block, function,
     bytes_for, bytes, limit) {
  suggest_block(grid, block, *functions().get(function), bytes_for, bytes, limit);
}
CALL(cuOccupancyMaxPotentialBlockSizeWithFlags,
     (int* grid, int* block, void* function, size_t (*bytes_for)(int), size_t bytes, int limit, unsigned flags), grid,
     block, function, bytes_for, bytes, limit, flags) {
  suggest_block(grid, block, *functions().get(function), bytes_for, bytes, limit);
}
