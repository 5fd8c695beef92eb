// What a device offers and which variant of a kernel is wanted. The defaults are plain OpenCL C 1.2.
#pragma once

#include "spirv/fast_path.hpp"

#include <cstdint>

namespace spoke::spirv {

/// Operations that the device has for both global and local memory (cl_ext_float_atomics).
struct FloatAtomics {
  bool add = false;
  bool min_max = false;

  bool operator==(const FloatAtomics&) const = default;
};

/// The codes of a manifest's traps are odd.
inline constexpr std::uint32_t cut_loop_trap = 2, deep_branch_trap = 4;
/// A kernel on plain buffers made an access to none of them.
inline constexpr std::uint32_t stray_address_trap = 6;
/// How often the body of a loop may be repeated for a driver that limits turns.
inline constexpr std::uint32_t most_loop_copies = 8;

enum class AddressUse : std::uint8_t {
  none,
  /// The kernel turns global pointers into integers, if only to compare them.
  reads,
  /// It turns integers into global pointers.
  follows,
  /// As that, and a pointer argument may lie outside the buffer that it is used to reach.
  strays,
};

struct Target {
  /// The newest SPIR-V that the driver takes, as in a module's header (1.2 is 0x10200). Zero means the source route.
  std::uint32_t spirv_version = 0;
  /// The newest OpenCL C that the driver takes: 120, 200 or 300. Only sub-groups and `explicit_atomics` need more than
  /// 120.
  std::uint32_t opencl_c_version = 120;

  bool fp64 = false;
  /// Without it, half is emulated.
  bool fp16 = false;
  bool int64_base_atomics = false;
  bool int64_extended_atomics = false;
  /// How much constant memory a kernel may have, and in how many pieces. See Module::constant_data.
  std::uint64_t constant_bytes = 64 << 10;
  std::uint32_t constant_variables = 8;

  /// Sub-groups that work (cl_khr_subgroups or __opencl_c_subgroups). Without any, each work-item is its own.
  bool khr_sub_groups = false;
  /// cl_intel_subgroups, if they work.
  bool intel_sub_groups = false;
  /// cl_khr_subgroup_shuffle.
  bool khr_sub_group_shuffle = false;
  /// cl_intel_required_subgroup_size.
  bool can_require_sub_group_size = false;

  /// Those that a probe has shown to work. None on the SPIR-V route.
  FastPaths fast_paths{};
  /// Ordered atomics and fences take the scope of all devices and the host too. Otherwise that means the device.
  bool system_scope_atomics = false;

  // These matter on the SPIR-V route only.
  /// Atomics and fences take every order, and scopes up to the device, as in OpenCL 2.0.
  bool ordered_atomics = false;
  FloatAtomics fp32_atomics{};
  FloatAtomics fp64_atomics{};
  /// cl_khr_spirv_no_integer_wrap_decoration.
  bool wrap_decorations = false;
  /// cl_khr_expect_assume.
  bool expect_assume = false;

  /// The driver reports even a harmless race, so there must be none.
  bool reports_races = false;
  /// Pointers into local memory may carry bounds; see local_bounds.hpp.
  bool has_local_bounds = false;
  /// Fences do not work, but atomics order the volatile accesses around them.
  bool broken_fences = false;
  /// A value that is made in a loop may not be used after it, unless it went through memory.
  bool forgets_values_after_loops = false;
  /// sinpi is accurate only up to a half, and cospi and tanpi not at all.
  bool inexact_pi_functions = false;
  /// remquo gives fewer than seven bits of the quotient.
  bool short_quotients = false;
  /// The driver takes a chain of casts from an integer to a float and back for no change.
  bool ignores_round_trips = false;
  /// The driver's compiler corrupts its heap when it copies what depends on ids across some 48 barriers and joins.
  bool overflows_on_many_barriers = false;
  /// The driver's vectoriser may take a phi of shared values as shared, though work-items reach it by different paths.
  bool overlooks_joins = false;
  /// The driver ends loops early after too many turns, and ignores branches that are nested too deeply. Kernels get one
  /// more parameter, a trap record, which they set to `cut_loop_trap` or `deep_branch_trap` if that happened.
  bool limits_control_flow = false;

  // The variant.
  /// Each global pointer parameter is followed by a 64-bit offset in bytes, which the kernel adds to it.
  bool pointer_offsets = false;
  /// On plain buffers, at least what address_use_of() says; it needs `pointer_offsets`. Unless it is `none`, these
  /// parameters follow:
  ///   from `follows` on, the kernel's trap record, as a base and an offset;
  ///   `extra_buffers` global pointers, to buffers that the kernel may reach besides its pointer arguments;
  ///   for each of the kernel's own global pointers and each extra buffer, the host's address of the base and its size.
  AddressUse address_use = AddressUse::none;
  std::uint32_t extra_buffers = 0;
  /// One global pointer to those addresses and sizes stands in for them.
  bool address_table = false;
  /// Every global extent of the launch is below 2^31, and the launch has no offset.
  bool narrow_ids = false;
  /// The driver is given this dimension in place of the first, and the first in its place. The work-group's extent
  /// is 1 in those before it.
  std::uint32_t first_dimension = 0;
  /// Compute global ids from group and local ids, for a driver that truncates its own.
  bool compose_global_ids = false;
  /// The manifest's required_sub_group_size; zero for any. The caller checks that the device has it; all have 1.
  std::uint32_t sub_group_size = 0;
  /// Keep source positions, as OpLine or #line.
  bool source_lines = false;

  bool takes_spirv() const { return spirv_version != 0; }
  bool takes(FastPath path) const { return fast_paths.contains(path); }
  bool has_sub_groups() const { return khr_sub_groups || intel_sub_groups || takes(FastPath::ptx_warps); }
  bool has_orders() const { return takes_spirv() ? ordered_atomics : takes(FastPath::explicit_atomics); }
  bool operator==(const Target&) const = default;
};

} // namespace spoke::spirv
