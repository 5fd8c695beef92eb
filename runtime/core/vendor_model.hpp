// A vendor's device with no driver behind it, for looking at the code that it would be given.
#pragma once

#include "runtime/core/device_model.hpp"

#include <optional>

namespace spoke::core {

/// A GPU that has everything, cut down as SPOKE_RESTRICT would.
class VendorModel final : public DeviceModel {
public:
  /// `route` is as for SPOKE_ROUTE. Without `passes_probes` it is a device on which each fast path proved wrong.
  VendorModel(opencl::Restriction vendor, std::optional<Route> route, bool passes_probes);

  const Capabilities& capabilities() const override { return capabilities_; }
  Route route() const override { return route_; }
  std::vector<std::size_t> sub_group_sizes() const override { return sub_group_sizes_; }
  bool takes(spirv::FastPath path) const override { return fast_paths_.contains(path); }

private:
  Capabilities capabilities_;
  Route route_;
  std::vector<std::size_t> sub_group_sizes_{1};
  spirv::FastPaths fast_paths_;
};

} // namespace spoke::core
