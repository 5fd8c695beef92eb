// A set of devices of one platform, to which pointer allocations belong.
#pragma once

#include "runtime/core/device.hpp"

#include <memory>
#include <vector>

namespace spoke::core {

/// Only an identity, and cheap: all contexts of a platform share one driver context, unless it is adopted.
class Context {
public:
  /// Throws ErrorKind::invalid if `devices` is empty or spans platforms.
  explicit Context(std::vector<Device*> devices);

  Platform& platform() const { return devices_.front()->platform(); }
  const std::vector<Device*>& devices() const { return devices_; }
  bool contains(const Device& device) const;
  /// Throws ErrorKind::invalid unless it contains the device.
  void require(const Device& device) const;
  /// Its own twin of a device that devices() lists, which is that device unless the context is adopted. Throws
  /// likewise.
  Device& member(const Device& original) const;

private:
  std::vector<Device*> devices_;
};

/// The context of all the platform's devices; always the same object.
const std::shared_ptr<Context>& default_context(const Platform& platform);

} // namespace spoke::core
