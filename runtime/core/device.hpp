// The machine's platforms and devices. They are found on first use and live as long as the process.
#pragma once

#include "runtime/core/device_model.hpp"
#include "runtime/core/error.hpp"

#include <atomic>
#include <memory>
#include <string>
#include <vector>

namespace spoke::opencl {
class Device;
}

namespace spoke::core {

using opencl::DeviceType;

class Device;

struct Platform {
  opencl::PlatformDescription description;
  /// Only the usable ones; never empty.
  std::vector<Device*> devices;
};

class Device final : public DeviceModel {
public:
  Device(Platform& platform, opencl::Device& driver, Route route, unsigned index)
      : platform_(platform), driver_(driver), route_(route), index_(index) {}
  /// The same device in a driver context that the program made itself.
  Device(Device& original, opencl::Device& driver)
      : platform_(original.platform_), driver_(driver), route_(original.route_), index_(original.index_),
        original_(&original) {}

  /// The one that devices() lists.
  Device& original() const { return *original_; }
  Platform& platform() const { return platform_; }
  const Capabilities& capabilities() const override;
  Route route() const override { return route_; }
  /// The position in devices(), which is the number that SPOKE_DEVICE takes.
  unsigned index() const { return index_; }
  opencl::Device& driver() const { return driver_; }

  /// A driver can list a device and still fail to give it a context or a queue. This throws then.
  void open();
  /// Passes the device over instead of throwing: for good, and with a warning, if there are others.
  bool opens();

  /// The sub-group sizes that kernels can have: {1} unless the driver's own, or NVIDIA's warps, pass a probe.
  /// The first call on a machine builds and runs that probe, so ask only when the answer is needed.
  std::vector<std::size_t> sub_group_sizes() const override;
  /// Whether sub-groups of 32 behave as warps. This and the next run a probe at first too.
  bool has_warps() const;
  bool takes(spirv::FastPath path) const override;

private:
  Platform& platform_;
  opencl::Device& driver_;
  Route route_;
  unsigned index_;
  Device* original_ = this;
  std::atomic<bool> is_open_{false}, is_passed_over_{false};
  /// -1 until it is known. Every launch of PTX asks.
  mutable std::atomic<int> has_warps_{-1};
};

/// A driver or device that was passed over.
struct Unusable {
  std::string name;
  std::string reason;
  /// It is broken, rather than unsuitable or without its hardware.
  bool is_fault = false;
};

/// These are empty on a machine with no driver. They throw only for a bad SPOKE_ROUTE, SPOKE_RESTRICT or SPOKE_TUNE.
const std::vector<Platform*>& platforms();
const std::vector<Device*>& devices();

/// Also tries to load each installed driver that did not show up, to learn why.
std::vector<Unusable> unusable_devices();

/// The device that SPOKE_DEVICE names, else the best GPU, else an accelerator, else a CPU. One with only plain
/// buffers comes last. If the choice is Spoke's own and no GPU, it warns once of each broken driver.
/// Throws ErrorKind::runtime, saying what to do, if there is none or SPOKE_DEVICE matches nothing.
Device& default_device();

/// Higher for a better default device; never negative. It ignores SPOKE_DEVICE.
int preference(const Capabilities& capabilities);

/// Lists the devices, and those passed over with their reasons: the end of a "no such device" message.
std::string describe_devices();

} // namespace spoke::core
