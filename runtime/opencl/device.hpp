// The drivers' platforms and devices, with the one driver context that a platform's devices share.
#pragma once

#include "runtime/opencl/capabilities.hpp"
#include "runtime/opencl/handles.hpp"

#include <mutex>

namespace spoke::opencl {

class Memory;

struct FoundDevice {
  _cl_device_id* id = nullptr;
  Capabilities capabilities;
};

struct FoundPlatform {
  _cl_platform_id* id = nullptr;
  PlatformDescription description;
  std::vector<FoundDevice> devices;
  /// Why there are no devices.
  std::string failure;
  bool is_broken = false;
};

/// A driver's failure is recorded, not thrown.
std::vector<FoundPlatform> find_platforms();

PlatformDescription describe_platform(_cl_platform_id* platform);
Capabilities read_capabilities(_cl_device_id* device, const PlatformDescription& platform);

class Context {
public:
  Context(_cl_platform_id* platform, std::vector<_cl_device_id*> devices, Handle<_cl_context> adopted = nullptr)
      : platform_(platform), devices_(std::move(devices)), handle_(std::move(adopted)) {}

  _cl_platform_id* platform() const { return platform_; }

  /// Made on first use, since that takes as long as starting a small program.
  /// If the driver refuses it, the devices that are refused on their own too are left out.
  _cl_context* handle();
  /// Throws if the device is left out.
  void require(_cl_device_id* device);
  /// Throws if the driver lacks it.
  void* extension_function(const char* name) const;

private:
  _cl_platform_id* platform_;
  std::vector<_cl_device_id*> devices_;
  /// With the driver's status.
  std::vector<std::pair<_cl_device_id*, int>> left_out_;
  std::mutex mutex_;
  Handle<_cl_context> handle_;
};

class Device {
public:
  Device(Context& context, FoundDevice found);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  _cl_device_id* id() const { return id_; }
  Context& context() const { return context_; }
  const Capabilities& capabilities() const { return capabilities_; }
  Memory& memory();
  /// The sizes that a kernel may require; empty if it cannot choose.
  std::vector<std::size_t> selectable_sub_group_sizes() const;

private:
  Context& context_;
  _cl_device_id* id_;
  Capabilities capabilities_;
  std::mutex mutex_;
  std::unique_ptr<Memory> memory_;
};

} // namespace spoke::opencl
