// All that decides which code a device is given.
#pragma once

#include "runtime/opencl/capabilities.hpp"
#include "spirv/fast_path.hpp"

#include <vector>

namespace spoke::core {

using opencl::Capabilities;

enum class Route : std::uint8_t { spirv, source };
const char* name_of(Route route);

/// A real device, or a vendor's with no driver behind it.
class DeviceModel {
public:
  DeviceModel() = default;
  DeviceModel(const DeviceModel&) = delete;
  DeviceModel& operator=(const DeviceModel&) = delete;
  virtual ~DeviceModel() = default;

  virtual const Capabilities& capabilities() const = 0;
  virtual Route route() const = 0;
  /// The sub-group sizes that kernels can have, in rising order; {1} if the driver has none that work.
  virtual std::vector<std::size_t> sub_group_sizes() const = 0;
  /// Whether the path is offered and works.
  virtual bool takes(spirv::FastPath path) const = 0;
  bool has_native_sub_groups() const { return sub_group_sizes().back() > 1; }
};

} // namespace spoke::core
