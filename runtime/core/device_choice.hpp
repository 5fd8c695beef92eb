// Which devices can be used, by which route, and which one SPOKE_DEVICE means. All of it is plain data.
#pragma once

#include "runtime/core/device.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace spoke::core {

/// Nothing for an empty setting. Throws ErrorKind::runtime for a bad one.
std::optional<Route> parse_route(std::string_view setting);

Route route_for(const Capabilities& device, std::optional<Route> forced);

/// Empty if the device is usable.
std::string why_unusable(const Capabilities& device, std::optional<Route> forced);

/// The positions of the devices that `setting` matches, best first. It is an index, a type, or part of the name of a
/// device, its vendor or its platform, in any case. An empty setting matches all.
std::vector<std::size_t> match_devices(std::span<const Capabilities* const> devices, std::string_view setting);

} // namespace spoke::core
