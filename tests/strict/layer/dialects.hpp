// Stands in for a vendor's compiler: runs inline PTX and AMD's builtins on the sub-groups of the CPU driver below.
#pragma once

#include "tests/strict/layer/layer.hpp"

#include <array>

namespace strict {

/// The source as the driver below can build it. An instruction that the layer has no model of is refused.
std::string emulate_dialect(std::string source);

/// What SPOKE_STRICT_LANES and SPOKE_STRICT_DIALECT change, for the driver's version.
std::string dialect_settings();

/// A launch as the driver below must get it. A GPU fills sub-groups in the order of linear ids, and a CPU driver only
/// along dimension 0, so a kernel with sub-groups gets flat groups, and their true shape as its global offset.
struct Launch {
  Launch(cl_kernel kernel, cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
         const std::size_t* local);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  cl_uint dimensions;
  const std::size_t *offset, *global, *local;

private:
  std::array<std::size_t, 3> shape_{1, 1, 1}, flat_global_{1, 1, 1}, flat_local_{1, 1, 1};
};

} // namespace strict
