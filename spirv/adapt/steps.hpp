// The rewrites that adapt() runs, one a file. Each expects a valid module and leaves one, but for its capabilities.
#pragma once

#include "spirv/module.hpp"
#include "spirv/target.hpp"

namespace spoke::spirv {

/// Throws if the module computes in a type that the device lacks.
void check_types(Module& module, const Target& target);
/// Has each work-item check that the driver has cut no loop short and ignored no branch, if the target may.
void report_exceeded_limits(Module& module, const Target& target);
/// Leaves no value of type half, if the device lacks it.
void emulate_half(Module& module, const Target& target);
/// Gives each global pointer parameter an offset, if the variant says so.
void add_pointer_offsets(Module& module, const Target& target);
/// On plain buffers, makes each integer that stands for a global pointer the host's address, not the device's.
void use_host_addresses(Module& module, const Target& target);
/// Moves the constant tables to Module::constant_data, if the driver has no room for them.
void move_constants(Module& module, const Target& target);
/// Drops no-alias promises from a kernel whose work-items communicate: drivers move such loads across barriers.
void drop_no_alias(Module& module, const Target& target);
/// Makes each work-item its own sub-group, if the device has none or the kernel asks for that. With PTX warps it
/// leaves only shuffles, votes and barriers.
void emulate_sub_groups(Module& module, const Target& target);
/// Expresses shuffles by what the device has: a vendor's shuffle, or else broadcasts.
void replace_shuffles(Module& module, const Target& target);
void require_sub_group_size(Module& module, const Target& target);
/// Keeps a driver from reading a sub-group barrier as OpenCL 1.2's barrier, which is the whole work-group's.
void mark_sub_group_barriers(Module& module, const Target& target);
/// Computes sinpi, cospi and tanpi from sinpi of at most a half, if the device's are inexact beyond that.
void reduce_pi_arguments(Module& module, const Target& target);
/// Gives remquo's quotient its seven bits, if the device's has fewer.
void widen_quotients(Module& module, const Target& target);
/// Keeps the target from taking an integer that has been through a float for the one that it was.
void hide_round_trips(Module& module, const Target& target);
/// Keeps the target from computing values again after barriers, in a kernel with so many that this would crash it.
void hide_ids(Module& module, const Target& target);
/// Makes global accesses volatile in a kernel that orders memory across work-groups, if no fence reaches that far.
void expose_accesses(Module& module, const Target& target);
/// Turns atomics that the device lacks into integer ones, by a compare-exchange loop where needed.
void expand_atomics(Module& module, const Target& target);
/// Narrows scopes to those of the device, and on OpenCL 1.2 leaves only relaxed read-modify-writes and fences.
void relax_atomics(Module& module, const Target& target);
/// Removes fences, if the target's are broken, and makes the accesses that they ordered volatile.
void replace_fences(Module& module, const Target& target);
/// Holds each access to local memory to the bounds that its pointer carries, if the target's do.
void check_local_bounds(Module& module, const Target& target);
/// Shows the target which choices between shared values differ from one work-item to the next.
void mark_divergent_joins(Module& module, const Target& target);
/// Replaces the global id by group id * group size + local id, if the target says so.
void compose_global_ids(Module& module, const Target& target);
/// Exchanges the first dimension of each id and size with another, if the variant says so.
void swap_dimensions(Module& module, const Target& target);
/// Makes the global offset zero, if the variant says so.
void drop_global_offsets(Module& module, const Target& target);
/// Tells the driver that ids and sizes fit in 31 bits, if the variant says so.
void narrow_ids(Module& module, const Target& target);
/// Passes each value that outlives its loop through private memory, if the target would forget it.
void store_loop_results(Module& module, const Target& target);
/// Turns assumptions into branches to OpUnreachable, for a driver without SPV_KHR_expect_assume.
void replace_assumptions(Module& module, const Target& target);
/// Removes the hints that the driver would refuse, and picks the SPIR-V version.
void strip_hints(Module& module, const Target& target);

} // namespace spoke::spirv
