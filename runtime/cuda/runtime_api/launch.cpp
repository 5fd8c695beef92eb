// Launches, and questions about functions.
#include "runtime/cuda/model/launch.hpp"

#include "runtime/cuda/model/thread_state.hpp"
#include "runtime/cuda/runtime_api/api.hpp"
#include "runtime/cuda/runtime_api/symbols.hpp"

namespace {

struct FunctionAttributes {
  size_t shared_bytes, constant_bytes, local_bytes;
  int max_threads, registers, ptx_version, binary_version, caches_globals, max_dynamic_shared_bytes, carveout;
  int unsupported_clusters[6], reserved[16];
};

/// A launch's arguments may themselves launch kernels.
std::vector<Configuration>& pending() { return thread_state<std::vector<Configuration>>(); }

} // namespace

SPOKE_EXPORT unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, size_t shared_bytes, void* stream) {
  pending().push_back({grid, block, shared_bytes, stream});
  return 0;
}

SPOKE_EXPORT int __cudaPopCallConfiguration(Dim3* grid, Dim3* block, size_t* shared_bytes, void** stream) {
  if (pending().empty()) return last_error() = missing_configuration;
  const Configuration top = pending().back();
  pending().pop_back();
  std::tie(*grid, *block, *shared_bytes, *stream) = std::tie(top.grid, top.block, top.dynamic_shared_bytes, top.stream);
  return success;
}

/// If the stub is unknown, the launch says so.
SPOKE_EXPORT int __cudaGetKernel(void** kernel, const void* stub) {
  *kernel = functions().find(stub).get();
  return *kernel != nullptr ? success : invalid_function;
}

STREAM_CALL(cudaLaunchKernel, _ptsz,
            (const void* function, Dim3 grid, Dim3 block, void** arguments, size_t shared_bytes, void* stream),
            function, grid, block, arguments, shared_bytes, stream) {
  launch(*function_for(function), {grid, block, shared_bytes, stream}, arguments);
}

// What <<<...>>> calls. The trace shows it as the documented call, with the kernel's name.
static int launch_compiled(bool is_per_thread, const void* kernel, const Configuration& given, void** arguments) {
  const std::shared_ptr<Function> function = functions().find(kernel);
  const char* name = function ? function->name.c_str() : nullptr;
  return Call{this_api,
              "cudaLaunchKernel",
              "function, grid, block, arguments, shared_bytes, stream",
              is_per_thread,
              {name, given.grid, given.block, arguments, given.dynamic_shared_bytes, given.stream}}
      .run([&] { launch(*function_for(kernel), given, arguments); });
}
SPOKE_EXPORT int __cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments, size_t shared_bytes,
                                    void* stream) {
  return launch_compiled(false, kernel, {grid, block, shared_bytes, stream}, arguments);
}
SPOKE_EXPORT int __cudaLaunchKernel_ptsz(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                         size_t shared_bytes, void* stream) {
  return launch_compiled(true, kernel, {grid, block, shared_bytes, stream}, arguments);
}

STREAM_CALL(cudaLaunchKernelExC, _ptsz,
            (const LongConfiguration<size_t>* configuration, const void* function, void** arguments), configuration,
            function, arguments) {
  launch(*function_for(function), configuration, arguments);
}

CALL(cudaGetKernel, (void** kernel, const void* function), kernel, function) {
  out(kernel) = function_for(function).get();
}
CALL(cudaGetFuncBySymbol, (void** handle, const void* function), handle, function) {
  out(handle) = function_for(function).get();
}
CALL(cudaFuncGetName, (const char** name, const void* function), name, function) {
  out(name) = function_for(function)->name.c_str();
}

CALL(cudaFuncGetAttributes, (FunctionAttributes * attributes, const void* function), attributes, function) {
  const auto of = [found = function_for(function)](int attribute) { return attribute_of(*found, attribute); };
  const auto size = [&](int attribute) { return static_cast<size_t>(of(attribute)); };
  out(attributes) = {size(static_shared_bytes), size(constant_bytes), size(local_bytes),
                     of(max_threads),           of(registers),        of(ptx_version),
                     of(binary_version),        of(caches_globals),   of(max_dynamic_shared_bytes),
                     of(preferred_carveout)};
}
CALL(cudaFuncSetAttribute, (const void* function, int attribute, int value), function, attribute, value) {
  set_attribute(*function_for(function), attribute, value);
}
// These two are hints.
CALL(cudaFuncSetCacheConfig, (const void* function, int preference), function, preference) { function_for(function); }
CALL(cudaFuncSetSharedMemConfig, (const void* function, int banks), function, banks) { function_for(function); }

CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
     (int* blocks, const void* function, int block_size, size_t shared_bytes), blocks, function, block_size,
     shared_bytes) {
  out(blocks) = occupancy(*function_for(function), block_size, shared_bytes);
}
CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
     (int* blocks, const void* function, int block_size, size_t shared_bytes, unsigned flags), blocks, function,
     block_size, shared_bytes, flags) {
  out(blocks) = occupancy(*function_for(function), block_size, shared_bytes);
}
CALL(cudaOccupancyAvailableDynamicSMemPerBlock,
     (size_t* shared_bytes, const void* function, int blocks, int block_size), shared_bytes, function, blocks,
     block_size) {
  out(shared_bytes) = shared_bytes_for(*function_for(function), blocks, block_size);
}
