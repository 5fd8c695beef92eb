// Tells builds of Spoke, and processors, apart.
#pragma once

#include <string>

namespace spoke::core {

/// The bytes of the linker's build id of the file that holds this code; empty if it was linked without one.
std::string build_id();

/// The host processor's model and instruction sets, as opaque text.
std::string processor_id();

} // namespace spoke::core
