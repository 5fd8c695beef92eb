// Runs a module on the one visible OpenCL driver, by the route in SPOKE_ROUTE, without Spoke's queues or memory.
#pragma once

#include "spirv/target.hpp"
#include "tests/spirv/shorthand.hpp"

#include <array>

namespace spoke::test {

using Numbers = std::vector<std::uint64_t>;

/// All that the device offers.
spirv::Target device_target();
/// The same route with no more than OpenCL 1.2, double and 64-bit base atomics.
spirv::Target plain_target();
/// Says that checks are skipped unless the feature is offered, and returns whether they are.
bool skips_without(bool offered, const std::string& feature);
/// Whether sub-groups may take different branches, which PoCL's may not.
bool has_divergent_sub_groups();

/// Launches one work-item for each input, and returns `rows` rows of as many outputs, which start as zeros.
std::vector<Numbers> run(spirv::Module module, const Numbers& input, std::size_t rows,
                         const spirv::Target& target = device_target(), std::size_t group_size = 1);

/// As the driver is told it.
struct Grid {
  unsigned dimensions;
  std::array<std::size_t, 3> global, local, offset{};
};
/// The same, with as many work-items as there are inputs.
std::vector<Numbers> run(spirv::Module module, const Numbers& input, std::size_t rows, const spirv::Target& target,
                         const Grid& grid);

} // namespace spoke::test
