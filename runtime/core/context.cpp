// A set of devices of one platform, to which pointer allocations belong.
#include "runtime/core/context.hpp"

#include "runtime/core/immortal.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace spoke::core {
namespace {

struct DefaultContexts {
  std::mutex mutex;
  std::map<const Platform*, std::shared_ptr<Context>> by_platform;
};

[[noreturn]] void refuse(const Device& device) {
  throw Error(ErrorKind::invalid, "the device '" + device.capabilities().name + "' is not in the given context");
}

} // namespace

Context::Context(std::vector<Device*> devices) : devices_(std::move(devices)) {
  if (devices_.empty()) throw Error(ErrorKind::invalid, "a context needs at least one device");
  for (const Device* device : devices_)
    if (&device->platform() != &platform())
      throw Error(ErrorKind::invalid, "the devices of a context must be of one platform, but '" +
                                          device->capabilities().name + "' is not of '" + platform().description.name +
                                          "'");
}

bool Context::contains(const Device& device) const { return std::ranges::find(devices_, &device) != devices_.end(); }

void Context::require(const Device& device) const {
  if (!contains(device)) refuse(device);
}

Device& Context::member(const Device& original) const {
  const auto found = std::ranges::find(devices_, &original, [](const Device* twin) { return &twin->original(); });
  if (found == devices_.end()) refuse(original);
  return **found;
}

const std::shared_ptr<Context>& default_context(const Platform& platform) {
  auto& defaults = immortal<DefaultContexts>();
  const std::lock_guard lock(defaults.mutex);
  std::shared_ptr<Context>& context = defaults.by_platform[&platform];
  if (!context) context = std::make_shared<Context>(platform.devices);
  return context;
}

} // namespace spoke::core
