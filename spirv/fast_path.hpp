// What some compilers take beyond OpenCL C 1.2 on the source route. Each has a portable form to fall back on.
#pragma once

#include <cstdint>
#include <set>

namespace spoke::spirv {

class Module;

enum class FastPath : std::uint8_t {
  /// OpenCL C 2.0's atomics and fences, which take an order and a scope.
  explicit_atomics,
  /// NVIDIA's warps as sub-groups of 32, through inline PTX.
  ptx_warps,
  /// Fences that reach the whole device, through inline PTX.
  ptx_fences,
  /// Atomic addition in global memory, through inline PTX.
  ptx_float_add,
  ptx_double_add,
  /// Shuffles within the driver's own sub-groups, through AMD's builtin.
  amd_shuffles,
};
using FastPaths = std::set<FastPath>;

constexpr std::uint32_t warp_size = 32;

/// For people, as in "PTX fences".
const char* name_of(FastPath path);

/// Those that could make a difference to the module, so that no other has to be probed. Warps are left out: they
/// change what a kernel sees, so they are chosen with the size of its sub-groups.
FastPaths useful_fast_paths(const Module& module);

} // namespace spoke::spirv
