// Turns a linked kernel into what one device's driver takes.
#include "runtime/core/translate.hpp"

#include "runtime/core/error.hpp"
#include "runtime/core/host_addresses.hpp"
#include "runtime/opencl/quirks.hpp"
#include "spirv/adapt.hpp"
#include "spirv/binary.hpp"
#include "spirv/opencl_c.hpp"

#include <algorithm>

namespace spoke::core {

spirv::Target target_for(const Capabilities& device, Route route) {
  spirv::Target target;
  if (route == Route::spirv)
    target.spirv_version = spirv::spirv_version(device.spirv_version / 100, device.spirv_version / 10 % 10);
  target.opencl_c_version = std::clamp(device.opencl_c_version / 100 * 100, 120U, 300U);
  target.fp64 = device.fp64;
  target.fp16 = device.fp16;
  target.int64_base_atomics = device.atomic64;
  target.int64_extended_atomics = device.has_extension("cl_khr_int64_extended_atomics");

  namespace ordering = opencl::ordering;
  target.ordered_atomics = device.has_ordered_atomics();
  target.system_scope_atomics = (device.atomic_capabilities & device.fence_capabilities & ordering::all_devices) != 0;
  target.fp32_atomics = {device.fp32_atomic_add, device.fp32_atomic_min_max};
  target.fp64_atomics = {device.fp64_atomic_add, device.fp64_atomic_min_max};
  target.wrap_decorations = device.has_extension("cl_khr_spirv_no_integer_wrap_decoration");
  target.expect_assume = device.has_extension("cl_khr_expect_assume");
  target.constant_bytes = device.constant_bytes;
  target.constant_variables = device.max_constant_arguments;
  return target;
}

spirv::Target variant_target(const spirv::Manifest& manifest, const DeviceModel& device, Variant variant) {
  const Capabilities& has = device.capabilities();
  spirv::Target target = target_for(has, device.route());
  target.narrow_ids = variant.narrow_ids && !opencl::quirks::refuses_assumptions(has);
  target.source_lines = target.has_local_bounds = opencl::quirks::is_simulator(has);
  target.reports_races = opencl::quirks::reports_harmless_races(has);
  target.broken_fences = opencl::quirks::takes_fences_for_barriers(has);
  target.forgets_values_after_loops = opencl::quirks::forgets_values_after_loops(has);
  target.ignores_round_trips = opencl::quirks::ignores_round_trips(has);
  target.overflows_on_many_barriers = opencl::quirks::overflows_on_many_barriers(has);
  target.overlooks_joins = opencl::quirks::overlooks_joins(has);
  target.inexact_pi_functions = opencl::quirks::has_inexact_pi_functions(has);
  target.short_quotients = opencl::quirks::has_short_quotients(has);
  target.limits_control_flow = opencl::quirks::limits_control_flow(has);
  target.pointer_offsets = variant.pointer_offsets;
  target.address_use = variant.address_use;
  target.first_dimension = variant.first_dimension;
  target.extra_buffers = variant.extra_buffers;
  target.address_table = needs_address_table(manifest, has, variant);
  target.compose_global_ids = !variant.narrow_ids && opencl::quirks::truncates_global_ids(has);
  target.sub_group_size = manifest.required_sub_group_size;
  const bool wants_sub_groups = manifest.has(spirv::Feature::sub_groups) || target.sub_group_size != 0;
  if (wants_sub_groups && target.sub_group_size != 1 && device.has_native_sub_groups()) {
    if (device.takes(spirv::FastPath::ptx_warps)) target.fast_paths.insert(spirv::FastPath::ptx_warps);
    target.khr_sub_groups = has.has_extension("cl_khr_subgroups") || has.has_c_feature("__opencl_c_subgroups");
    target.intel_sub_groups = has.has_extension("cl_intel_subgroups");
    target.khr_sub_group_shuffle = has.has_extension("cl_khr_subgroup_shuffle");
    target.can_require_sub_group_size = has.has_extension("cl_intel_required_subgroup_size");
  }
  return target;
}

std::string common_options(const Capabilities& device) {
  const bool exact = (device.single_config & opencl::fp_config::correctly_rounded_divide_sqrt) != 0;
  // Some drivers print warnings, which would be about code that the user never wrote.
  const std::string options = exact ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
  return opencl::quirks::cannot_run_optimised_code(device) ? options + " -cl-opt-disable" : options;
}

std::string missing_feature(const spirv::Manifest& manifest, const DeviceModel& device) {
  using spirv::Feature;
  const Capabilities& has = device.capabilities();
  if (manifest.has(Feature::fp64) && !has.fp64) return "double (aspect fp64)";
  if (manifest.has(Feature::atomic64) && !has.atomic64) return "64-bit atomics (aspect atomic64)";
  if (has.pointer_memory == opencl::PointerMemory::buffers) {
    if (manifest.has(Feature::stored_pointers)) return "pointers stored in device memory (SVM or USM)";
    if (const std::size_t bytes = least_argument_bytes(manifest, has); bytes > has.max_argument_bytes)
      return "room for " + std::to_string(bytes) + " bytes of arguments";
  }

  if (const std::size_t size = manifest.required_sub_group_size;
      size > 1 && std::ranges::count(device.sub_group_sizes(), size) == 0)
    return "sub-groups of " + std::to_string(size);

  const auto& required = manifest.required_group_size;
  std::uint64_t items = 1;
  for (std::size_t d = 0; d < 3; ++d) {
    items *= required[d];
    if (required[d] > has.max_group_extents[d] || items > has.max_group_size)
      return "work-groups of " + describe_extents({required[0], required[1], required[2]}, 3);
  }
  return "";
}

DriverInput translate(spirv::LinkedKernel kernel, const DeviceModel& device, spirv::Target target) {
  for (const spirv::FastPath path : spirv::useful_fast_paths(kernel.module))
    if (device.takes(path)) target.fast_paths.insert(path);
  return translate(std::move(kernel), target);
}

DriverInput translate(spirv::LinkedKernel kernel, const spirv::Target& target) {
  spirv::adapt(kernel.module, target);
  std::vector<std::uint8_t>& data = kernel.module.constant_data;
  if (target.takes_spirv())
    return {spirv::write_binary(kernel.module), "", "", kernel.module.entry_points.at(0).name, std::move(data)};
  spirv::OpenClSource source = spirv::write_opencl_c(kernel.module, target);
  return {{}, std::move(source.text), std::move(source.options), source.kernel_names.at(0), std::move(data)};
}

} // namespace spoke::core
