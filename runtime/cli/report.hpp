// The parts of the selftest's report that describe the machine. Each prints to standard output.
#pragma once

#include "runtime/core/device.hpp"

#include <string>

namespace spoke::cli {

/// What `spoke devices` shows. It may run probes.
void print_device(const core::Device& device, bool is_default);
void print_unusable_devices();

/// The rest of the capability record.
void print_capabilities(const core::Capabilities& device);

/// Spoke's build, the system, and the variables that change what Spoke does.
void print_system();

/// Cuts each path outside the system's folders down to its last part, as the rest may name a person or a project.
std::string without_private_paths(const std::string& line);

} // namespace spoke::cli
