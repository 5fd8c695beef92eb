// The drivers' platforms and devices, with the one driver context that a platform's devices share.
#include "runtime/opencl/device.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/installed_drivers.hpp"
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

  platform.is_broken = status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND;
  if (platform.is_broken)
    platform.failure = "listing its devices failed with " + describe_status(status);
  else if (devices.empty())
    platform.failure = "the driver finds no device of its kind";
  else
    for (cl_device_id device : devices)
      platform.devices.push_back({device, read_capabilities(device, platform.description)});
  return platform;
}

Handle<_cl_context> make_context(cl_platform_id platform, const std::vector<cl_device_id>& devices, cl_int& status) {
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(platform), 0};
  return Handle<_cl_context>(
      clCreateContext(properties.data(), devices.size(), devices.data(), nullptr, nullptr, &status));
}

} // namespace

std::vector<FoundPlatform> find_platforms() {
  const std::vector<cl_platform_id> ids = load_drivers();
  std::vector<FoundPlatform> platforms;
  platforms.reserve(ids.size());
  for (cl_platform_id id : ids) platforms.push_back(examine(id));
  return platforms;
}

cl_context Context::handle() {
  const std::lock_guard lock(mutex_);
  if (handle_) return handle_.get();
  cl_int status = CL_SUCCESS;
  handle_ = make_context(platform_, devices_, status);
  if (!handle_ && devices_.size() > 1) {
    std::vector<cl_device_id> good;
    left_out_.clear();
    for (cl_device_id device : devices_) {
      if (make_context(platform_, {device}, status))
        good.push_back(device);
      else
        left_out_.emplace_back(device, status);
    }
    if (!good.empty()) handle_ = make_context(platform_, good, status);
  }
  if (!handle_) throw_failure(status, "clCreateContext");
  return handle_.get();
}

void Context::require(cl_device_id device) {
  handle();
  for (const auto& [refused, status] : left_out_)
    if (refused == device) throw_failure(status, "clCreateContext");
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
  if (memory_) return *memory_;
  context_.require(id_);
  memory_ = make_memory(*this);
  return *memory_;
}

} // namespace spoke::opencl
