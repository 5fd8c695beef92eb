// The parts of the selftest's report that describe the machine.
#include "runtime/cli/report.hpp"

#include "runtime/core/build_id.hpp"

#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace spoke::cli {
namespace {

using core::describe_bytes;
using Words = std::vector<std::string>;

void print_row(const std::string& label, const Words& words) {
  constexpr std::size_t margin = 15, width = 120;
  std::string line = "   " + label;
  line.resize(margin, ' ');
  for (const std::string& word : words.empty() ? Words{"none"} : words) {
    if (line.size() > margin && line.size() + word.size() >= width) {
      std::cout << line << '\n';
      line.assign(margin, ' ');
    }
    line += ' ' + word;
  }
  std::cout << line << '\n';
}

Words those_set(std::initializer_list<std::pair<bool, const char*>> flags) {
  Words names;
  for (const auto& [is_set, name] : flags)
    if (is_set) names.emplace_back(name);
  return names;
}

/// The names are those of bit 0, bit 1 and so on.
Words bits_set(std::uint64_t bits, const Words& names) {
  Words set;
  for (std::size_t bit = 0; bit < names.size(); ++bit)
    if ((bits >> bit & 1) != 0) set.push_back(names[bit]);
  return set;
}

std::string hexadecimal(std::string_view bytes) {
  std::ostringstream text;
  for (const unsigned char byte : bytes) text << std::hex << std::setw(2) << std::setfill('0') << unsigned{byte};
  return text.str();
}

std::string distribution() {
  const std::string key = "PRETTY_NAME=";
  std::ifstream file("/etc/os-release");
  for (std::string line; std::getline(file, line);)
    if (std::erase(line, '"'); line.starts_with(key)) return line.substr(key.size());
  return "unknown distribution";
}

bool is_system_path(std::string_view path) {
  return std::ranges::any_of(std::array{"/etc/", "/usr/lib", "/lib/", "/lib64/", "/opt/rocm", "/opt/intel/"},
                             [&](const char* folder) { return path.starts_with(folder); });
}

} // namespace

void print_capabilities(const core::Capabilities& device) {
  using std::to_string;
  const Words orders{"relaxed", "acq_rel", "seq_cst", "work_item", "work_group", "device", "all_devices"};
  const Words rounding{"denorm", "inf_nan", "to_nearest", "to_zero",
                       "to_inf", "fma",     "soft_float", "exact_divide_sqrt"};
  const auto& extents = device.max_group_extents;
  print_row("vendor", {device.vendor + ",", "id " + to_string(device.vendor_id)});
  print_row("versions", {device.platform_version + ";", device.version + ";", device.c_version + ";", device.profile});
  print_row("limits", {"group extents " + core::describe_extents(extents, 3) + ",",
                       to_string(device.max_argument_bytes) + " bytes of arguments,",
                       describe_bytes(device.constant_bytes) + " of constants,",
                       describe_bytes(device.cache_bytes) + " of cache,", to_string(device.clock_mhz) + " MHz,",
                       "vectors of " + to_string(device.native_widths.of_float) + " floats"});
  print_row("has", those_set({{device.unified_memory, "unified-memory"},
                              {device.system_pointers, "system-pointers"},
                              {device.concurrent_atomics, "concurrent-atomics"},
                              {device.dedicated_local_memory, "dedicated-local-memory"},
                              {device.error_correction, "error-correction"},
                              {device.claims_sub_groups, "sub-groups"},
                              {device.native_kernels, "native-kernels"},
                              {device.fp32_atomic_add, "float-atomic-add"},
                              {device.fp32_atomic_min_max, "float-atomic-min-max"},
                              {device.fp64_atomic_add, "double-atomic-add"},
                              {device.fp64_atomic_min_max, "double-atomic-min-max"}}));
  print_row("atomics", bits_set(device.atomic_capabilities, orders));
  print_row("fences", bits_set(device.fence_capabilities, orders));
  print_row("half", bits_set(device.half_config, rounding));
  print_row("float", bits_set(device.single_config, rounding));
  print_row("double", bits_set(device.double_config, rounding));
  print_row("C features", device.c_features);
  print_row("extensions", device.extensions);
}

void print_system() {
  utsname system{};
  uname(&system);
  Words settings;
  for (const char* name : {"SPOKE_DEVICE", "SPOKE_ROUTE", "SPOKE_RESTRICT"})
    if (const char* value = std::getenv(name))
      settings.push_back(without_private_paths(name + ('=' + std::string(value))));
  for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_LAYERS", "LD_PRELOAD"})
    if (std::getenv(name) != nullptr) settings.push_back(name + std::string("=..."));

  std::cout << "Spoke " SPOKE_VERSION " selftest\n";
  print_row("build", {"id " + hexadecimal(core::build_id().substr(0, 8)) + ",", __VERSION__});
  print_row("system", {distribution() + ",", system.sysname, system.release, system.machine + std::string(","), "glibc",
                       gnu_get_libc_version()});
  print_row("settings", settings);
}

std::string without_private_paths(const std::string& line) {
  std::string result = line;
  for (std::size_t start = 0; (start = result.find('/', start)) != std::string::npos; ++start) {
    const bool begins_path = start == 0 || std::string_view(" '\"`(=:<~").find(result[start - 1]) != std::string::npos;
    if (!begins_path || is_system_path(std::string_view(result).substr(start))) continue;
    // A folder's name may hold spaces, so it is better to cut too much.
    const std::size_t last = result.rfind('/', result.find(':', start));
    if (last == start) continue;
    result.replace(start, last - start, "...");
    start += 3;
  }
  return result;
}

} // namespace spoke::cli
