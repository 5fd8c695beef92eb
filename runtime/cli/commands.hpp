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
  /// A value of SPOKE_RESTRICT, to show the code that such a driver is given. The rest need it.
  std::string vendor;
  bool portable = false;
  /// A folder to write that code to; empty to print it.
  std::string output;
};

void inspect(const InspectOptions& options);

struct SelftestOptions {
  /// As SPOKE_DEVICE takes it. Empty for all devices.
  std::string device;
  bool benchmark = true;
  unsigned timeout_seconds = 120;
};

/// Fails if any check does, or if there is no such device.
void run_selftest(const SelftestOptions& options);

} // namespace spoke::cli
