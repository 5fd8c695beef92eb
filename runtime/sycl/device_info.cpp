// Answers the device descriptors from the capability record.
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/kernel_id.hpp>
#include <sycl/platform.hpp>

namespace sycl::info::device {

using namespace spoke::detail;
namespace ordering = spoke::opencl::ordering;

namespace {

std::string dotted(unsigned version) { return std::to_string(version / 100) + "." + std::to_string(version / 10 % 10); }

info::device_type type_of(spoke::core::DeviceType type) {
  switch (type) {
  case spoke::core::DeviceType::cpu: return info::device_type::cpu;
  case spoke::core::DeviceType::gpu: return info::device_type::gpu;
  case spoke::core::DeviceType::accelerator: return info::device_type::accelerator;
  case spoke::core::DeviceType::custom: break;
  }
  return info::device_type::custom;
}

std::vector<fp_config> fp_configs(std::uint64_t bits) {
  namespace bit = spoke::opencl::fp_config;
  std::vector<fp_config> result;
  if (bits & bit::denorm) result.push_back(fp_config::denorm);
  if (bits & bit::inf_nan) result.push_back(fp_config::inf_nan);
  if (bits & bit::round_to_nearest) result.push_back(fp_config::round_to_nearest);
  if (bits & bit::round_to_zero) result.push_back(fp_config::round_to_zero);
  if (bits & bit::round_to_inf) result.push_back(fp_config::round_to_inf);
  if (bits & bit::fma) result.push_back(fp_config::fma);
  if (bits & bit::correctly_rounded_divide_sqrt) result.push_back(fp_config::correctly_rounded_divide_sqrt);
  if (bits & bit::soft_float) result.push_back(fp_config::soft_float);
  return result;
}

constexpr std::uint64_t emulated_half_config =
    spoke::opencl::fp_config::denorm | spoke::opencl::fp_config::inf_nan | spoke::opencl::fp_config::round_to_nearest;

/// Where a driver has only relaxed atomics, fences give the other orders.
std::vector<memory_order> all_orders() {
  return {memory_order::relaxed, memory_order::acquire, memory_order::release, memory_order::acq_rel,
          memory_order::seq_cst};
}

std::vector<memory_scope> scopes(std::uint64_t bits) {
  std::vector result{memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group};
  if (bits & ordering::device) result.push_back(memory_scope::device);
  if (bits & ordering::all_devices) result.push_back(memory_scope::system);
  return result;
}

std::vector<memory_scope> fence_scopes(const spoke::core::Device& device) {
  const bool has_ptx_fence = device.takes(spoke::spirv::FastPath::ptx_fences);
  return scopes(device.capabilities().fence_capabilities | (has_ptx_fence ? ordering::device : 0));
}

std::vector<aspect> aspects_of(const sycl::device& subject) {
  std::vector<aspect> result;
  for (int number = 0; number <= static_cast<int>(aspect::usm_system_allocations); ++number)
    if (subject.has(static_cast<aspect>(number))) result.push_back(static_cast<aspect>(number));
  return result;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): an answer may be a braced list.
#define ANSWER(Descriptor, answer)                                                                                     \
  Descriptor::return_type Descriptor::of(const sycl::device& subject) {                                                \
    [[maybe_unused]] const spoke::core::Capabilities& can = capabilities_of(subject);                                  \
    return answer;                                                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

ANSWER(device_type, type_of(can.type))
ANSWER(vendor_id, can.vendor_id)
ANSWER(max_compute_units, can.compute_units)
ANSWER(max_work_item_dimensions, 3)
ANSWER(max_work_group_size, can.max_group_size)
ANSWER(max_num_sub_groups, static_cast<std::uint32_t>(can.max_group_size / sub_group_sizes::of(subject).front()))
ANSWER(sub_group_independent_forward_progress, false)
ANSWER(sub_group_sizes, translating([&] { return core_of(subject).sub_group_sizes(); }))
ANSWER(preferred_vector_width_char, can.preferred_widths.of_char)
ANSWER(preferred_vector_width_short, can.preferred_widths.of_short)
ANSWER(preferred_vector_width_int, can.preferred_widths.of_int)
ANSWER(preferred_vector_width_long, can.preferred_widths.of_long)
ANSWER(preferred_vector_width_long_long, can.preferred_widths.of_long)
ANSWER(preferred_vector_width_float, can.preferred_widths.of_float)
ANSWER(preferred_vector_width_double, can.preferred_widths.of_double)
ANSWER(preferred_vector_width_half, can.preferred_widths.of_half)
ANSWER(native_vector_width_char, can.native_widths.of_char)
ANSWER(native_vector_width_short, can.native_widths.of_short)
ANSWER(native_vector_width_int, can.native_widths.of_int)
ANSWER(native_vector_width_long, can.native_widths.of_long)
ANSWER(native_vector_width_long_long, can.native_widths.of_long)
ANSWER(native_vector_width_float, can.native_widths.of_float)
ANSWER(native_vector_width_double, can.native_widths.of_double)
ANSWER(native_vector_width_half, can.native_widths.of_half)
ANSWER(max_clock_frequency, can.clock_mhz)
ANSWER(address_bits, can.address_bits)
ANSWER(max_mem_alloc_size, can.max_allocation_bytes)
ANSWER(max_parameter_size, can.max_argument_bytes)
ANSWER(mem_base_addr_align, static_cast<std::uint32_t>(8 * sub_buffer_alignment(core_of(subject))))
ANSWER(half_fp_config, fp_configs(can.fp16 ? can.half_config : emulated_half_config))
ANSWER(single_fp_config, fp_configs(can.single_config))
ANSWER(double_fp_config, fp_configs(can.fp64 ? can.double_config : 0))
ANSWER(global_mem_cache_type, static_cast<info::global_mem_cache_type>(can.cache_type))
ANSWER(global_mem_cache_line_size, can.cache_line_bytes)
ANSWER(global_mem_cache_size, can.cache_bytes)
ANSWER(global_mem_size, can.global_bytes)
ANSWER(max_constant_buffer_size, can.constant_bytes)
ANSWER(max_constant_args, can.max_constant_arguments)
ANSWER(local_mem_type, can.dedicated_local_memory ? info::local_mem_type::local : info::local_mem_type::global)
ANSWER(local_mem_size, can.local_bytes)
ANSWER(error_correction_support, can.error_correction)
ANSWER(host_unified_memory, can.unified_memory)
ANSWER(atomic_memory_order_capabilities, all_orders())
ANSWER(atomic_fence_order_capabilities, all_orders())
ANSWER(atomic_memory_scope_capabilities, scopes(can.atomic_capabilities | ordering::device))
ANSWER(atomic_fence_scope_capabilities, translating([&] { return fence_scopes(core_of(subject)); }))
ANSWER(profiling_timer_resolution, can.timer_resolution)
ANSWER(is_endian_little, can.little_endian)
ANSWER(is_available, can.available)
ANSWER(is_compiler_available, can.has_compiler)
ANSWER(is_linker_available, can.has_linker)
ANSWER(execution_capabilities, {execution_capability::exec_kernel})
ANSWER(queue_profiling, subject.has(aspect::queue_profiling))
ANSWER(built_in_kernels, {})
ANSWER(built_in_kernel_ids, {})
ANSWER(platform, subject.get_platform())
ANSWER(name, can.name)
ANSWER(vendor, can.vendor)
ANSWER(driver_version, can.driver_version)
ANSWER(profile, can.profile)
ANSWER(version, can.version)
ANSWER(backend_version, dotted(can.opencl_version))
ANSWER(opencl_c_version, "OpenCL C " + dotted(can.opencl_c_version))
ANSWER(aspects, aspects_of(subject))
ANSWER(extensions, can.extensions)
ANSWER(printf_buffer_size, can.printf_buffer_bytes)
ANSWER(preferred_interop_user_sync, true)

// Spoke has no images, whatever the driver has.
ANSWER(image_support, subject.has(aspect::image))
ANSWER(max_read_image_args, 0)
ANSWER(max_write_image_args, 0)
ANSWER(image2d_max_width, 0)
ANSWER(image2d_max_height, 0)
ANSWER(image3d_max_width, 0)
ANSWER(image3d_max_height, 0)
ANSWER(image3d_max_depth, 0)
ANSWER(image_max_buffer_size, 0)
ANSWER(max_samplers, 0)

// Nor does it partition devices.
ANSWER(partition_max_sub_devices, 0)
ANSWER(partition_properties, {})
ANSWER(partition_affinity_domains, {})
ANSWER(partition_type_property, partition_property::no_partition)
ANSWER(partition_type_affinity_domain, partition_affinity_domain::not_applicable)

sycl::device parent_device::of(const sycl::device& subject) {
  fail(errc::invalid, "The device '" + capabilities_of(subject).name + "' is not a sub-device, so it has no parent.");
}

template <int Dimensions> range<Dimensions> max_work_item_sizes<Dimensions>::of(const sycl::device& subject) {
  range<Dimensions> sizes;
  for (int d = 0; d < Dimensions; ++d) sizes[d] = capabilities_of(subject).max_group_extents[Dimensions - 1 - d];
  return sizes;
}

template struct max_work_item_sizes<1>;
template struct max_work_item_sizes<2>;
template struct max_work_item_sizes<3>;

} // namespace sycl::info::device
