// Cuts a device's capability record down to what another driver offers, so that its paths run without its hardware.
#pragma once

#include "runtime/opencl/capabilities.hpp"

namespace spoke::opencl {

/// Of SPOKE_RESTRICT. Throws ErrorKind::runtime, listing the values, for one that it does not know.
Restriction parse_restriction(std::string_view setting);

/// It never adds a capability, and leaves the device's names and type, by which quirks know the real driver.
Capabilities restricted(Capabilities device, Restriction restriction);

/// Leaves the device no better pointer memory than `memory`, and no use of the host's own.
void limit_pointer_memory(Capabilities& device, PointerMemory memory);

} // namespace spoke::opencl
