// Devices, contexts and errors.
#include "runtime/cuda/driver_api/api.hpp"
#include "runtime/cuda/model/attributes.hpp"

#include <cstdio>

namespace {

void describe_error(int status, const char** text, const char* StatusText::* part) {
  const StatusText* found = text_of(status);
  out(text) = found != nullptr && found->driver_name != nullptr ? found->*part : nullptr;
  require(*text != nullptr);
}

void* create_context(unsigned flags, int device) {
  const std::shared_ptr<Context> context(new Context{gpu_at(device), false, flags});
  context_stack().push_back(context);
  return contexts().add(context);
}

Gpu& gpu_of(void* context) { return context != nullptr ? contexts().get(context)->gpu : current_context().gpu; }

} // namespace

CALL(cuInit, (unsigned flags), flags) { require(flags == 0 && !gpus().empty()); }
CALL(cuDriverGetVersion, (int* version), version) { out(version) = api_version; }
CALL(cuGetErrorName, (int status, const char** name), status, name) {
  describe_error(status, name, &StatusText::driver_name);
}
CALL(cuGetErrorString, (int status, const char** text), status, text) {
  describe_error(status, text, &StatusText::description);
}

CALL(cuDeviceGetCount, (int* count), count) { out(count) = gpus().size(); }
CALL(cuDeviceGet, (int* device, int ordinal), device, ordinal) { out(device) = gpu_at(ordinal).ordinal; }
CALL(cuDeviceGetName, (char* name, int size, int device), name, size, device) {
  require(name != nullptr && size > 0);
  std::snprintf(name, size, "%s", gpu_at(device).device.capabilities().name.c_str());
}
using Uuid = std::array<unsigned char, 16>;
CALL(cuDeviceGetUuid_v2, (Uuid * uuid, int device), uuid, device) { out(uuid) = uuid_of(gpu_at(device)); }
CALL(cuDeviceTotalMem_v2, (size_t* bytes, int device), bytes, device) {
  out(bytes) = gpu_at(device).device.capabilities().global_bytes;
}
CALL(cuDeviceGetAttribute, (int* value, int attribute, int device), value, attribute, device) {
  out(value) = attribute_of(gpu_at(device), attribute);
}
CALL(cuDeviceComputeCapability, (int* major, int* minor, int device), major, minor, device) {
  out(major) = attribute_of(gpu_at(device), major_capability);
  out(minor) = attribute_of(gpu_at(device), minor_capability);
}
CALL(cuDeviceCanAccessPeer, (int* can, int device, int peer), can, device, peer) {
  gpu_at(device);
  gpu_at(peer);
  out(can) = 0;
}

CALL(cuDevicePrimaryCtxRetain, (void** context, int device), context, device) {
  out(context) = gpu_at(device).primary.get();
  ++gpu_at(device).primary->users;
}
// The runtime API may be using it too, so the last release frees nothing.
CALL(cuDevicePrimaryCtxRelease_v2, (int device), device) {
  require(gpu_at(device).primary->users > 0, invalid_context);
  --gpu_at(device).primary->users;
}
CALL(cuDevicePrimaryCtxReset_v2, (int device), device) { gpu_at(device).reset(*gpu_at(device).primary); }
CALL(cuDevicePrimaryCtxSetFlags_v2, (int device, unsigned flags), device, flags) {
  gpu_at(device).primary->flags = flags;
}
CALL(cuDevicePrimaryCtxGetState, (int device, unsigned* flags, int* is_active), device, flags, is_active) {
  const std::shared_ptr<Context>& primary = gpu_at(device).primary;
  out(flags) = primary->flags;
  out(is_active) = primary->users > 0 || !primary->gpu.streams().empty();
}

CALL(cuCtxCreate_v2, (void** context, unsigned flags, int device), context, flags, device) {
  out(context) = create_context(flags, device);
}
CALL(cuCtxCreate_v3, (void** context, void* affinities, int count, unsigned flags, int device), context, affinities,
     count, flags, device) {
  out(context) = create_context(flags, device);
}
CALL(cuCtxCreate_v4, (void** context, void* parameters, unsigned flags, int device), context, parameters, flags,
     device) {
  out(context) = create_context(flags, device);
}
CALL(cuCtxDestroy_v2, (void* context), context) {
  require(!contexts().get(context)->is_primary, invalid_context);
  const std::shared_ptr<Context> destroyed = contexts().remove(context);
  destroyed->gpu.reset(*destroyed);
  std::erase(context_stack(), destroyed);
}
CALL(cuCtxSetCurrent, (void* context), context) { set_current(context != nullptr ? contexts().get(context) : nullptr); }
CALL(cuCtxGetCurrent, (void** context), context) {
  out(context) = context_stack().empty() ? nullptr : context_stack().back().get();
}
CALL(cuCtxPushCurrent_v2, (void* context), context) { context_stack().push_back(contexts().get(context)); }
CALL(cuCtxPopCurrent_v2, (void** context), context) {
  void* top = &current_context();
  if (context != nullptr) *context = top;
  context_stack().pop_back();
}
CALL(cuCtxGetDevice, (int* device), device) { out(device) = current_context().gpu.ordinal; }
CALL(cuCtxGetDevice_v2, (int* device, void* context), device, context) { out(device) = gpu_of(context).ordinal; }
CALL(cuCtxGetFlags, (unsigned* flags), flags) { out(flags) = current_context().flags; }
CALL(cuCtxSetFlags, (unsigned flags), flags) { current_context().flags = flags; }
CALL(cuCtxGetApiVersion, (void* context, unsigned* version), context, version) {
  gpu_of(context);
  out(version) = 3020;
}
CALL(cuCtxSynchronize, ()) { current_context().gpu.synchronise(); }
CALL(cuCtxSynchronize_v2, (void* context), context) { gpu_of(context).synchronise(); }
CALL(cuCtxGetLimit, (size_t* value, int limit), value, limit) { out(value) = current_gpu().limit(limit); }
CALL(cuCtxSetLimit, (int limit, size_t value), limit, value) { current_gpu().set_limit(limit, value); }
CALL(cuCtxGetCacheConfig, (int* preference), preference) { out(preference) = current_gpu().cache_preference; }
CALL(cuCtxSetCacheConfig, (int preference), preference) { current_gpu().cache_preference = preference; }
CALL(cuCtxGetStreamPriorityRange, (int* least, int* greatest), least, greatest) {
  for (int* priority : {least, greatest})
    if (priority != nullptr) *priority = 0;
}
CALL(cuProfilerStart, ()) { current_gpu(); }
CALL(cuProfilerStop, ()) { current_gpu(); }
