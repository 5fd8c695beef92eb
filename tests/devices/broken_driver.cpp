// An OpenCL driver with two large GPUs that cannot run anything. SPOKE_TEST_BROKEN names the call that fails.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

cl_icd_dispatch calls;

struct Object {
  cl_icd_dispatch* dispatch = &calls;
};

Object platform, context, queue;
std::array<Object, 2> devices;

bool is_broken(std::string_view call) {
  const char* broken = std::getenv("SPOKE_TEST_BROKEN");
  return broken != nullptr && call == broken;
}

struct Reply {
  std::size_t room;
  void* out;
  std::size_t* needed;

  cl_int bytes(const void* answer, std::size_t size) const {
    if (out != nullptr) std::memcpy(out, answer, std::min(room, size));
    if (needed != nullptr) *needed = size;
    return CL_SUCCESS;
  }
  cl_int text(const char* answer) const { return bytes(answer, std::strlen(answer) + 1); }
  /// Of whichever width was asked for.
  cl_int number(cl_ulong answer) const { return bytes(&answer, sizeof answer); }
};

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* out, cl_uint* count) {
  if (is_broken("clGetPlatformIDs")) return CL_OUT_OF_HOST_MEMORY;
  if (room != 0) *out = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int platform_info(cl_platform_id, cl_platform_info name, std::size_t room, void* out, std::size_t* needed) {
  if (is_broken("clGetPlatformInfo")) return CL_OUT_OF_HOST_MEMORY;
  return Reply{room, out, needed}.text(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                                       : name == CL_PLATFORM_VERSION  ? "OpenCL 2.0"
                                                                      : "Mock");
}

cl_int list_devices(cl_platform_id, cl_device_type, cl_uint room, cl_device_id* out, cl_uint* count) {
  if (is_broken("clGetDeviceIDs")) return CL_OUT_OF_RESOURCES;
  for (std::size_t i = 0; i < std::min<std::size_t>(room, devices.size()); ++i)
    out[i] = reinterpret_cast<cl_device_id>(&devices[i]);
  if (count != nullptr) *count = devices.size();
  return CL_SUCCESS;
}

bool is_big(cl_device_id device) { return reinterpret_cast<Object*>(device) == &devices[1]; }

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* out, std::size_t* needed) {
  if (is_broken("clGetDeviceInfo")) return CL_OUT_OF_RESOURCES;
  const Reply reply{room, out, needed};
  switch (name) {
  case CL_DEVICE_NAME: return reply.text(is_big(device) ? "Big GPU" : "Small GPU");
  case CL_DEVICE_VERSION: return reply.text("OpenCL 2.0");
  case CL_DEVICE_TYPE: return reply.number(CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.number(is_big(device) ? 80 : 20);
  case CL_DEVICE_SVM_CAPABILITIES: return reply.number(CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
  case CL_DEVICE_AVAILABLE:
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_ENDIAN_LITTLE: return reply.number(CL_TRUE);
  case CL_DEVICE_ADDRESS_BITS:
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.number(64);
  case CL_DEVICE_GLOBAL_MEM_SIZE:
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.number(1 << 30);
  default: return CL_INVALID_VALUE;
  }
}

template <class Handle> Handle create(Object& object, bool fails, cl_int* status) {
  *status = fails ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS;
  return fails ? nullptr : reinterpret_cast<Handle>(&object);
}

cl_context create_context(const cl_context_properties*, cl_uint count, const cl_device_id* members,
                          void (*)(const char*, const void*, std::size_t, void*), void*, cl_int* status) {
  const bool has_broken_member = is_broken("clCreateContext of one") && std::any_of(members, members + count, is_big);
  return create<cl_context>(context, is_broken("clCreateContext") || has_broken_member, status);
}

[[gnu::constructor]] void fill_table() {
  calls.clGetPlatformInfo = platform_info;
  calls.clGetDeviceIDs = list_devices;
  calls.clGetDeviceInfo = device_info;
  calls.clCreateContext = create_context;
  calls.clCreateCommandQueue = [](cl_context, cl_device_id, cl_command_queue_properties, cl_int* status) {
    return create<cl_command_queue>(queue, is_broken("clCreateCommandQueue"), status);
  };
  calls.clSVMAlloc = [](cl_context, cl_svm_mem_flags, std::size_t bytes, cl_uint) { return std::malloc(bytes); };
  calls.clReleaseContext = [](cl_context) { return CL_SUCCESS; };
}

} // namespace

void* clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(platform_info);
  return wanted == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
