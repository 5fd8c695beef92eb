// Information descriptors: what get_info() can ask of a platform, device, context, queue, event or kernel.
#pragma once

#include <spoke/detail/export.hpp>
#include <sycl/aspect.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sycl {
class platform;
class device;
class context;
class queue;
class event;
class kernel;
class kernel_id;
} // namespace sycl

// Each descriptor answers for itself, so asking the wrong kind of object fails at compile time.
#define SPOKE_DESCRIPTOR(Owner, Name, Result)                                                                          \
  struct Name {                                                                                                        \
    using return_type = Result;                                                                                        \
    SPOKE_API static return_type of(const sycl::Owner& subject);                                                       \
  }

namespace sycl::info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property { no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain };
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class local_mem_type { none, local, global };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { submitted, running, complete };

namespace platform {
SPOKE_DESCRIPTOR(platform, profile, std::string);
SPOKE_DESCRIPTOR(platform, version, std::string);
SPOKE_DESCRIPTOR(platform, name, std::string);
SPOKE_DESCRIPTOR(platform, vendor, std::string);
SPOKE_DESCRIPTOR(platform, extensions, std::vector<std::string>);
} // namespace platform

namespace device {
SPOKE_DESCRIPTOR(device, device_type, info::device_type);
SPOKE_DESCRIPTOR(device, vendor_id, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_compute_units, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_work_item_dimensions, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_work_group_size, std::size_t);
SPOKE_DESCRIPTOR(device, max_num_sub_groups, std::uint32_t);
SPOKE_DESCRIPTOR(device, sub_group_independent_forward_progress, bool);
SPOKE_DESCRIPTOR(device, sub_group_sizes, std::vector<std::size_t>);
SPOKE_DESCRIPTOR(device, preferred_vector_width_char, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_short, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_int, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_long, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_long_long, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_float, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_double, std::uint32_t);
SPOKE_DESCRIPTOR(device, preferred_vector_width_half, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_char, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_short, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_int, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_long, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_long_long, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_float, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_double, std::uint32_t);
SPOKE_DESCRIPTOR(device, native_vector_width_half, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_clock_frequency, std::uint32_t);
SPOKE_DESCRIPTOR(device, address_bits, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_mem_alloc_size, std::uint64_t);
SPOKE_DESCRIPTOR(device, image_support, bool);
SPOKE_DESCRIPTOR(device, max_read_image_args, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_write_image_args, std::uint32_t);
SPOKE_DESCRIPTOR(device, image2d_max_width, std::size_t);
SPOKE_DESCRIPTOR(device, image2d_max_height, std::size_t);
SPOKE_DESCRIPTOR(device, image3d_max_width, std::size_t);
SPOKE_DESCRIPTOR(device, image3d_max_height, std::size_t);
SPOKE_DESCRIPTOR(device, image3d_max_depth, std::size_t);
SPOKE_DESCRIPTOR(device, image_max_buffer_size, std::size_t);
SPOKE_DESCRIPTOR(device, max_samplers, std::uint32_t);
SPOKE_DESCRIPTOR(device, max_parameter_size, std::size_t);
SPOKE_DESCRIPTOR(device, mem_base_addr_align, std::uint32_t);
SPOKE_DESCRIPTOR(device, half_fp_config, std::vector<fp_config>);
SPOKE_DESCRIPTOR(device, single_fp_config, std::vector<fp_config>);
SPOKE_DESCRIPTOR(device, double_fp_config, std::vector<fp_config>);
SPOKE_DESCRIPTOR(device, global_mem_cache_type, info::global_mem_cache_type);
SPOKE_DESCRIPTOR(device, global_mem_cache_line_size, std::uint32_t);
SPOKE_DESCRIPTOR(device, global_mem_cache_size, std::uint64_t);
SPOKE_DESCRIPTOR(device, global_mem_size, std::uint64_t);
SPOKE_DESCRIPTOR(device, max_constant_buffer_size, std::uint64_t);
SPOKE_DESCRIPTOR(device, max_constant_args, std::uint32_t);
SPOKE_DESCRIPTOR(device, local_mem_type, info::local_mem_type);
SPOKE_DESCRIPTOR(device, local_mem_size, std::uint64_t);
SPOKE_DESCRIPTOR(device, error_correction_support, bool);
SPOKE_DESCRIPTOR(device, host_unified_memory, bool);
SPOKE_DESCRIPTOR(device, atomic_memory_order_capabilities, std::vector<memory_order>);
SPOKE_DESCRIPTOR(device, atomic_fence_order_capabilities, std::vector<memory_order>);
SPOKE_DESCRIPTOR(device, atomic_memory_scope_capabilities, std::vector<memory_scope>);
SPOKE_DESCRIPTOR(device, atomic_fence_scope_capabilities, std::vector<memory_scope>);
SPOKE_DESCRIPTOR(device, profiling_timer_resolution, std::size_t);
SPOKE_DESCRIPTOR(device, is_endian_little, bool);
SPOKE_DESCRIPTOR(device, is_available, bool);
SPOKE_DESCRIPTOR(device, is_compiler_available, bool);
SPOKE_DESCRIPTOR(device, is_linker_available, bool);
SPOKE_DESCRIPTOR(device, execution_capabilities, std::vector<execution_capability>);
SPOKE_DESCRIPTOR(device, queue_profiling, bool);
SPOKE_DESCRIPTOR(device, built_in_kernels, std::vector<std::string>);
SPOKE_DESCRIPTOR(device, built_in_kernel_ids, std::vector<kernel_id>);
SPOKE_DESCRIPTOR(device, platform, sycl::platform);
SPOKE_DESCRIPTOR(device, name, std::string);
SPOKE_DESCRIPTOR(device, vendor, std::string);
SPOKE_DESCRIPTOR(device, driver_version, std::string);
SPOKE_DESCRIPTOR(device, profile, std::string);
SPOKE_DESCRIPTOR(device, version, std::string);
SPOKE_DESCRIPTOR(device, backend_version, std::string);
SPOKE_DESCRIPTOR(device, opencl_c_version, std::string);
SPOKE_DESCRIPTOR(device, aspects, std::vector<aspect>);
SPOKE_DESCRIPTOR(device, extensions, std::vector<std::string>);
SPOKE_DESCRIPTOR(device, printf_buffer_size, std::size_t);
SPOKE_DESCRIPTOR(device, preferred_interop_user_sync, bool);
SPOKE_DESCRIPTOR(device, parent_device, sycl::device);
SPOKE_DESCRIPTOR(device, partition_max_sub_devices, std::uint32_t);
SPOKE_DESCRIPTOR(device, partition_properties, std::vector<partition_property>);
SPOKE_DESCRIPTOR(device, partition_affinity_domains, std::vector<partition_affinity_domain>);
SPOKE_DESCRIPTOR(device, partition_type_property, partition_property);
SPOKE_DESCRIPTOR(device, partition_type_affinity_domain, partition_affinity_domain);

template <int Dimensions = 3> struct SPOKE_API max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type of(const sycl::device& subject);
};
} // namespace device

namespace context {
SPOKE_DESCRIPTOR(context, platform, sycl::platform);
SPOKE_DESCRIPTOR(context, devices, std::vector<sycl::device>);
SPOKE_DESCRIPTOR(context, atomic_memory_order_capabilities, std::vector<memory_order>);
SPOKE_DESCRIPTOR(context, atomic_fence_order_capabilities, std::vector<memory_order>);
SPOKE_DESCRIPTOR(context, atomic_memory_scope_capabilities, std::vector<memory_scope>);
SPOKE_DESCRIPTOR(context, atomic_fence_scope_capabilities, std::vector<memory_scope>);
} // namespace context

namespace queue {
SPOKE_DESCRIPTOR(queue, context, sycl::context);
SPOKE_DESCRIPTOR(queue, device, sycl::device);
} // namespace queue

namespace event {
SPOKE_DESCRIPTOR(event, command_execution_status, event_command_status);
} // namespace event

namespace event_profiling {
SPOKE_DESCRIPTOR(event, command_submit, std::uint64_t);
SPOKE_DESCRIPTOR(event, command_start, std::uint64_t);
SPOKE_DESCRIPTOR(event, command_end, std::uint64_t);
} // namespace event_profiling

namespace kernel {
SPOKE_DESCRIPTOR(kernel, num_args, std::uint32_t);
SPOKE_DESCRIPTOR(kernel, attributes, std::string);
} // namespace kernel

#define SPOKE_DEVICE_SPECIFIC(Name, Result)                                                                            \
  struct Name {                                                                                                        \
    using return_type = Result;                                                                                        \
    SPOKE_API static return_type of(const sycl::kernel& subject, const sycl::device& target);                          \
  }
namespace kernel_device_specific {
SPOKE_DEVICE_SPECIFIC(global_work_size, range<3>);
SPOKE_DEVICE_SPECIFIC(work_group_size, std::size_t);
SPOKE_DEVICE_SPECIFIC(compile_work_group_size, range<3>);
SPOKE_DEVICE_SPECIFIC(preferred_work_group_size_multiple, std::size_t);
SPOKE_DEVICE_SPECIFIC(private_mem_size, std::size_t);
SPOKE_DEVICE_SPECIFIC(max_num_sub_groups, std::uint32_t);
SPOKE_DEVICE_SPECIFIC(compile_num_sub_groups, std::uint32_t);
SPOKE_DEVICE_SPECIFIC(max_sub_group_size, std::uint32_t);
SPOKE_DEVICE_SPECIFIC(compile_sub_group_size, std::uint32_t);
} // namespace kernel_device_specific
#undef SPOKE_DEVICE_SPECIFIC

} // namespace sycl::info

#undef SPOKE_DESCRIPTOR

/// The OpenCL back end adds no descriptors of its own. is_host() is from SYCL 1.2.1, which had a host device.
#define SPOKE_ANSWERS_QUERIES                                                                                          \
  template <class Param> typename Param::return_type get_info() const { return Param::of(*this); }                     \
  template <class Param> typename Param::return_type get_backend_info() const { return Param::of(*this); }             \
  bool is_host() const noexcept { return false; }
