// Each way in which a driver departs from what it reports, named once. Nothing else may test for a vendor.
#pragma once

#include "runtime/opencl/capabilities.hpp"

#include <cstdlib>

namespace spoke::opencl::quirks {

inline bool is_pocl(std::string_view platform_name) { return platform_name == "Portable Computing Language"; }

inline bool is_pocl_cpu(const Capabilities& device) {
  return device.type == DeviceType::cpu && is_pocl(device.platform_name) &&
         (device.name.starts_with("pthread") || device.name.starts_with("cpu") || device.name.starts_with("basic"));
}

inline bool is_intel_cpu(const Capabilities& device) {
  return device.type == DeviceType::cpu && device.platform_name.starts_with("Intel");
}

inline bool is_oclgrind(const Capabilities& device) { return device.platform_name == "Oclgrind"; }

inline bool is_rusticl(const Capabilities& device) { return device.platform_name == "rusticl"; }

inline bool is_early_rusticl(const Capabilities& device) {
  return is_rusticl(device) && (device.driver_version.starts_with("22.") || device.driver_version.starts_with("23."));
}

inline bool is_llvmpipe(const Capabilities& device) { return device.name.starts_with("llvmpipe"); }

/// PoCL 7.0 and 7.1 repeat a load after a barrier instead of keeping its value, though memory has changed since.
/// Only the variable POCL_PREGION_VALUE_REMAT turns that off; other versions take no harm from it.
inline bool repeats_loads_after_barriers(const PlatformDescription& platform) { return is_pocl(platform.name); }

/// Where a barrier may be skipped, PoCL 3.1 runs a group's first work-item ahead of its loop over the first dimension,
/// and starts that loop from 1. A group that is one wide there has no such loop, so the work-item runs again.
/// PoCL 7 does not do this; the versions between are taken to.
inline bool repeats_first_work_item(const Capabilities& device) {
  return is_pocl_cpu(device) && std::strtoul(device.driver_version.c_str(), nullptr, 10) < 7;
}

/// PoCL compiles a kernel for each shape of work-group once the launch has started, by its own clock.
inline bool builds_at_launch(const Capabilities& device) { return is_pocl(device.platform_name); }

/// PoCL runs kernels on threads of this process, but only its later versions report system-wide SVM.
inline bool hides_system_pointers(const Capabilities& device) { return is_pocl_cpu(device); }

/// These drivers keep work-group numbers in 32 bits in places, so a launch with 2^31 groups is not to be trusted.
inline bool counts_groups_in_32_bits(const Capabilities& device) {
  return is_pocl_cpu(device) || is_intel_cpu(device) || is_llvmpipe(device);
}

/// Intel's CPU compiler takes a global id for a signed 32-bit number: `id + 1 < n` is wrong from 2^31 on.
/// An id that is worked out from the group's and the local one is right.
inline bool truncates_global_ids(const Capabilities& device) { return is_intel_cpu(device); }

/// Intel's CPU compiler takes an index that is cast to a float and back, by value or by bits, to rise in even steps.
inline bool ignores_round_trips(const Capabilities& device) { return is_intel_cpu(device); }

/// Intel's CPU compiler writes to freed memory for a kernel with some 24 barriers that may be skipped.
inline bool overflows_on_many_barriers(const Capabilities& device) { return is_intel_cpu(device); }

/// Intel's CPU driver takes some fifty times as long for a shuffle in sub-groups of 32 as in those of 16.
inline bool has_slow_wide_shuffles(const Capabilities& device) { return is_intel_cpu(device); }

/// Intel's CPU vectoriser can miss where the sides of a branch meet, if they hold more branches. A variable that each
/// side sets to a value common to all work-items then gets the same one in all of them.
inline bool overlooks_joins(const Capabilities& device) { return is_intel_cpu(device); }

/// On Intel's CPU driver a launch that asks for an event is quicker than one that does not.
inline bool is_faster_with_events(const Capabilities& device) { return is_intel_cpu(device); }

/// Intel's GPU driver allocates more than its reported limit if given a flag, for kernels that are built with an
/// option.
inline bool grants_large_allocations(const Capabilities& device) {
  const bool is_intel_gpu = device.type == DeviceType::gpu && device.vendor_id == 0x8086;
  return device.pointer_memory == PointerMemory::usm &&
         (is_intel_gpu || device.restriction == Restriction::intel_laptop);
}
constexpr const char* large_allocation_option = "-cl-intel-greater-than-4GB-buffer-required";

/// Oclgrind's compiler has __builtin_assume, but its interpreter refuses a kernel that uses it.
inline bool refuses_assumptions(const Capabilities& device) { return is_oclgrind(device); }

/// Oclgrind's optimiser invents integer widths and intrinsics that its interpreter lacks.
inline bool cannot_run_optimised_code(const Capabilities& device) { return is_oclgrind(device); }

/// Oclgrind interprets kernels, and reports each bad access with its line.
inline bool is_simulator(const Capabilities& device) { return is_oclgrind(device); }

/// Oclgrind takes the plain load that starts a compare-exchange loop for a race.
inline bool reports_harmless_races(const Capabilities& device) { return is_oclgrind(device); }

/// Oclgrind multiplies by pi before it reduces the argument of sinpi, cospi and tanpi, which spoils results near zero.
inline bool has_inexact_pi_functions(const Capabilities& device) { return is_oclgrind(device); }

/// Oclgrind's remquo is the C library's, which gives three bits of the quotient.
inline bool has_short_quotients(const Capabilities& device) { return is_oclgrind(device); }

/// Each call of Oclgrind uses a thread-local object, which an exit destroys before it runs any static destructor.
inline bool ends_with_main_thread(const Capabilities& device) { return is_oclgrind(device); }

/// Oclgrind runs commands on whichever thread flushes or waits, and aborts if two do so at once.
inline bool is_not_thread_safe(const Capabilities& device) { return is_oclgrind(device); }

/// Rusticl 22.3's clFinish waits only for commands that have not been flushed yet. Later versions take no harm.
inline bool finishes_only_unflushed_work(const Capabilities& device) { return is_rusticl(device); }

/// Rusticl's first versions give the same four numbers for every command's times, and no resolution for their timer.
inline bool invents_profiling_times(const Capabilities& device) {
  return is_rusticl(device) && device.timer_resolution == 0;
}

/// Rusticl 22.3 ends the process if a launch has an extent of 2^32 or more.
inline bool aborts_on_wide_ranges(const Capabilities& device) { return is_early_rusticl(device); }

/// Rusticl 22.3 answers 32 for every kernel's largest work-group. llvmpipe runs any kernel at the device's largest.
inline bool understates_group_size(const Capabilities& device) { return is_llvmpipe(device); }

/// llvmpipe 22.3 waits at a fence as at a barrier, and drops the rest of a work-group that meets more fences than its
/// first work-items. Its atomics are all sequentially consistent.
inline bool takes_fences_for_barriers(const Capabilities& device) { return is_llvmpipe(device); }

/// llvmpipe 22.3 runs neighbouring work-items through a loop together. One that leaves early loses what it last loaded
/// there, as the others' later turns overwrite it.
inline bool forgets_values_after_loops(const Capabilities& device) { return is_llvmpipe(device); }

/// llvmpipe gives all loops of a few neighbouring work-items 65,535 turns between them. After that, each loop ends with
/// its first turn. Inside 80 nested branches it takes both sides of the next. It reports neither.
inline bool limits_control_flow(const Capabilities& device) { return is_llvmpipe(device); }

} // namespace spoke::opencl::quirks
