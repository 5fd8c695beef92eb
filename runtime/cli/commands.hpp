// The subcommands of `spoke`. Each prints to standard output, and throws to fail.
#pragma once

#include <string>
#include <vector>

namespace spoke::cli {

/// Fails if there is no default device.
void list_devices(bool json);

struct InspectOptions {
  std::string file;
  /// Further files, which define external functions that its kernels call.
  std::vector<std::string> libraries;
  /// Part of a kernel's name, or a shell pattern for all of it. Empty for all kernels.
  std::string kernel;
  bool spirv = false;
  bool source = false;
  /// A value of SPOKE_RESTRICT, to show the code that such a driver is given. The rest need it.
  std::string vendor;
  bool portable = false;
  /// A folder to write that code to; empty to print it.
  std::string output;
  bool json = false;
};

void inspect(const InspectOptions& options);

struct SelftestOptions {
  /// As SPOKE_DEVICE takes it. Empty for all devices.
  std::string device;
  bool benchmark = true;
  unsigned timeout_seconds = 120;
  bool json = false;
};

/// Fails if any check does, or if there is no such device.
void run_selftest(const SelftestOptions& options);

struct RunOptions {
  std::vector<std::string> command;
  bool trace = false;
};

/// Becomes the program, so it returns only by failing.
void run(RunOptions options);

struct PtxOptions {
  std::vector<std::string> files;
  /// Empty for the first file's name with .spv, in the current folder.
  std::string output;
  /// As for inspect.
  std::string kernel;
};

/// Writes the kernels that can be translated, and then fails if there were others.
void translate_ptx(const PtxOptions& options);

struct PrecompileOptions {
  std::vector<std::string> paths;
  /// Zero for one for each core.
  unsigned jobs = 0;
  bool builds = true;
};

void precompile(const PrecompileOptions& options);

struct CacheOptions {
  bool clears = false;
  bool json = false;
};

/// Fails if the cache cannot be used, or cannot be cleared.
void show_cache(const CacheOptions& options);

struct ProfileOptions {
  std::vector<std::string> command;
  /// The files' path without .json and .html, or their folder.
  std::string output = "spoke-profile";
  bool fuses = false, measures_peaks = true, measures_again = false;
  bool json = false;
};

/// Returns the program's exit status.
int profile(const ProfileOptions& options);

struct CheckOptions {
  std::vector<std::string> command;
  bool json = false;
};

/// Returns 1 if it finds a fault, and otherwise the program's exit status.
int check(const CheckOptions& options);

} // namespace spoke::cli
