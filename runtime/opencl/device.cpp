// The drivers' platforms and devices, with the one driver context that a platform's devices share.
#include "runtime/opencl/device.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/memory.hpp"
#include "runtime/opencl/quirks.hpp"

#include <cstdlib>

namespace spoke::opencl {
namespace {

FoundPlatform examine(cl_platform_id id) {
  FoundPlatform platform{id, describe_platform(id), {}, {}};
  // Listing the devices starts the driver's threads, after which changing the environment would race with them.
  if (quirks::repeats_loads_after_barriers(platform.description)) setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
  cl_uint count = 0;
  cl_int status = clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<cl_device_id> devices(status == CL_SUCCESS ? count : 0);
  if (!devices.empty()) status = clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);

  if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
    platform.failure = "listing its devices failed with " + describe_status(status);
  else if (devices.empty())
    platform.failure = "the driver finds no device of its kind";
  else
    for (cl_device_id device : devices)
      platform.devices.push_back({device, read_capabilities(device, platform.description)});
  return platform;
}

} // namespace

std::vector<FoundPlatform> find_platforms() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> ids(count);
  if (clGetPlatformIDs(count, ids.data(), nullptr) != CL_SUCCESS) return {};
  std::vector<FoundPlatform> platforms;
  platforms.reserve(count);
  for (cl_platform_id id : ids) platforms.push_back(examine(id));
  return platforms;
}

cl_context Context::handle() {
  const std::lock_guard lock(mutex_);
  if (!handle_) {
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform_), 0};
    cl_int status = CL_SUCCESS;
    cl_context context =
        clCreateContext(properties.data(), devices_.size(), devices_.data(), nullptr, nullptr, &status);
    check(status, "clCreateContext");
    handle_.reset(context);
  }
  return handle_.get();
}

void* Context::extension_function(const char* name) const {
  void* function = clGetExtensionFunctionAddressForPlatform(platform_, name);
  if (function == nullptr)
    throw Error(ErrorKind::runtime, std::string("the OpenCL driver reports an extension but lacks its ") + name);
  return function;
}

Device::Device(Context& context, FoundDevice found)
    : context_(context), id_(found.id), capabilities_(std::move(found.capabilities)) {}

Device::~Device() = default;

Memory& Device::memory() {
  const std::lock_guard lock(mutex_);
  if (quirks::is_not_thread_safe(capabilities_)) DriverTurn::require();
  if (!memory_) memory_ = make_memory(*this);
  return *memory_;
}

} // namespace spoke::opencl
