// The subcommands of `spoke`. Each prints to standard output, and throws to fail.
#pragma once

#include <string>

namespace spoke::cli {

/// Fails if there is no default device.
void list_devices();

struct InspectOptions {
  std::string file;
  /// Part of a kernel's name, or a shell pattern for all of it. Empty for all kernels.
  std::string kernel;
  bool spirv = false;
  bool source = false;
};

void inspect(const InspectOptions& options);

} // namespace spoke::cli
