// Turns a linked kernel into what one device's driver takes.
#pragma once

#include "runtime/core/device_model.hpp"
#include "spirv/link.hpp"
#include "spirv/target.hpp"

namespace spoke::core {

/// What the device offers by that route. Sub-groups, fast paths and the variant are left unset.
spirv::Target target_for(const Capabilities& device, Route route);

/// See spirv::Target.
struct Variant {
  bool narrow_ids = true, pointer_offsets = false;
  spirv::AddressUse address_use = spirv::AddressUse::none;
  std::uint32_t extra_buffers = 0;
  /// A matter of build options only; see large_allocations.hpp.
  bool large_allocations = false;
  std::uint8_t first_dimension = 0;

  bool operator==(const Variant&) const = default;
};

/// All that the kernel is adapted to. It asks for the device's sub-groups only if the kernel uses them.
spirv::Target variant_target(const spirv::Manifest& manifest, const DeviceModel& device, Variant variant);

/// The build options of every kernel, to which DriverInput adds its own.
std::string common_options(const Capabilities& device);

/// Why the kernel cannot run on the device, naming the feature; empty if it can.
std::string missing_feature(const spirv::Manifest& manifest, const DeviceModel& device);

struct DriverInput {
  /// One of these is empty.
  std::vector<std::uint32_t> words;
  std::string source;
  std::string options;
  std::string kernel_name;
  /// See spirv::Module.
  std::vector<std::uint8_t> constant_data;
};

/// Throws spirv::Error.
DriverInput translate(spirv::LinkedKernel kernel, const spirv::Target& target);
/// The same, with those of the device's fast paths that the kernel can use.
DriverInput translate(spirv::LinkedKernel kernel, const DeviceModel& device, spirv::Target target);

} // namespace spoke::core
