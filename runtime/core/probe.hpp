// Runs the small kernels that check what a driver claims, and remembers what they showed.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/opencl/program.hpp"

#include <functional>
#include <optional>

namespace spoke::core {

/// Nothing if the driver's compiler refuses the source. Any other failure says nothing about it, and throws.
std::optional<opencl::Program> build_probe(const Device& device, const std::string& source, bool needs_opencl_c_2);

/// Launches `groups` work-groups of the given shape on `words` zeros, the kernel's one argument, and returns them.
std::vector<std::uint32_t> run_probe(const Device& device, opencl::Kernel& kernel, std::array<std::size_t, 3> group,
                                     std::size_t groups, std::size_t words);

/// What `find` gives. It is called once for each driver, and after that the answer comes from the user's cache.
unsigned remembered(const Device& device, const std::string& question, const std::function<unsigned()>& find);

} // namespace spoke::core
