// What a test can ask of the strict layer that its process has loaded.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

namespace strict {

/// Totals since the process began. A map for reading moves bytes to the host; undoing one for writing moves them back.
struct Traffic {
  std::uint64_t mapped_to_host = 0, mapped_to_device = 0;
  std::uint64_t copied_to_host = 0, copied_to_device = 0, copied_on_device = 0;
  /// From the host's memory to the host's memory.
  std::uint64_t copied_on_host = 0;
  std::uint64_t calls = 0, launches = 0, loaded_binaries = 0;
  /// Entries in the lists of allocations that kernels may reach.
  std::uint64_t declared_pointers = 0;
  /// With Intel's flag, and its build option, for more than 4 GiB.
  std::uint64_t unlimited_allocations = 0, unlimited_launches = 0;

  std::uint64_t to_host() const { return mapped_to_host + copied_to_host; }
  std::uint64_t to_device() const { return mapped_to_device + copied_to_device; }
};

struct Control {
  Traffic (*traffic)();
  /// Takes a plan as SPOKE_STRICT_FAIL does, and counts calls from now. An empty plan ends the failures.
  void (*inject)(const char* plan);
  /// The function that the plan last failed, or null.
  const char* (*injected)();
};

/// The loader loads the layer at the first OpenCL call.
inline const Control& control() {
  const char* path = std::getenv("OPENCL_LAYERS");
  void* layer = path != nullptr ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  void* found = layer != nullptr ? dlsym(layer, "spoke_strict_control") : nullptr;
  if (found == nullptr) throw std::runtime_error("the strict OpenCL layer is not loaded");
  return *static_cast<const Control*>(found);
}

} // namespace strict
