// Which devices can be used, by which route, and which one SPOKE_DEVICE means.
#include "runtime/core/device_choice.hpp"

#include <algorithm>
#include <cctype>

namespace spoke::core {
namespace {

/// Images are SPIR-V 1.2.
constexpr unsigned oldest_spirv = 120;

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

bool matches(const Capabilities& device, std::size_t index, const std::string& wanted) {
  if (wanted.empty()) return true;
  // Longer numbers are model names, such as 4090.
  if (wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos)
    return std::stoul(wanted) == index;
  for (const DeviceType type : {DeviceType::cpu, DeviceType::gpu, DeviceType::accelerator})
    if (wanted == name_of(type)) return device.type == type;
  const std::string names =
      device.name + '\n' + device.vendor + '\n' + device.platform_name + '\n' + device.platform_version;
  return lower_case(names).find(wanted) != std::string::npos;
}

} // namespace

const char* name_of(Route route) { return route == Route::spirv ? "spirv" : "source"; }

std::optional<Route> parse_route(std::string_view setting) {
  if (setting.empty()) return std::nullopt;
  for (const Route route : {Route::spirv, Route::source})
    if (setting == name_of(route)) return route;
  throw Error(ErrorKind::runtime, "SPOKE_ROUTE is '" + std::string(setting) +
                                      "'. Set it to 'spirv' or 'source', or unset it to let each driver decide");
}

Route route_for(const Capabilities& device, std::optional<Route> forced) {
  return forced.value_or(device.spirv_version >= oldest_spirv ? Route::spirv : Route::source);
}

std::string why_unusable(const Capabilities& device, std::optional<Route> forced) {
  if (device.version.empty() && device.opencl_version == 0) return "its driver does not answer queries about it";
  if (!device.available) return "the driver reports it as not available";
  if (!device.has_compiler) return "its driver has no compiler";
  if (device.opencl_version < 120) return "it offers '" + device.version + "', and Spoke needs OpenCL 1.2";
  if (device.address_bits != 64 || !device.little_endian) return "its pointers are not 64-bit and little-endian";
  if (device.max_group_size == 0 || device.max_allocation_bytes == 0 || device.global_bytes == 0)
    return "its driver does not report its limits";
  if (forced == Route::spirv && device.spirv_version < oldest_spirv && device.restriction != opencl::Restriction::none)
    return std::string("SPOKE_ROUTE is 'spirv', but with SPOKE_RESTRICT=") + name_of(device.restriction) +
           " its driver does not take SPIR-V 1.2. Unset SPOKE_ROUTE or set it to 'source'";
  if (forced == Route::spirv && device.spirv_version < oldest_spirv)
    return "SPOKE_ROUTE is 'spirv', but its driver does not take SPIR-V 1.2. Unset SPOKE_ROUTE or set it to 'source'";
  return "";
}

int preference(const Capabilities& device) {
  // Drivers count compute units differently, so those only settle ties within a class.
  const int units = static_cast<int>(std::min(device.compute_units, 4999U));
  const int detail = 2 * units + (device.spirv_version != 0 ? 1 : 0);
  // A device that cannot run every program is the default only if there is no other.
  if (device.pointer_memory == opencl::PointerMemory::buffers) return detail;
  switch (device.type) {
  case DeviceType::gpu: return (device.unified_memory ? 30000 : 40000) + detail;
  case DeviceType::accelerator: return 20000 + detail;
  case DeviceType::cpu: return 10000 + detail;
  default: return detail;
  }
}

std::vector<std::size_t> match_devices(std::span<const Capabilities* const> devices, std::string_view setting) {
  const std::string wanted = lower_case(setting);
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < devices.size(); ++index)
    if (matches(*devices[index], index, wanted)) found.push_back(index);
  std::ranges::sort(found, {}, [&](std::size_t index) { return std::pair(-preference(*devices[index]), index); });
  return found;
}

} // namespace spoke::core
