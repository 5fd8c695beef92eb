// What a device can do, as plain data. Every decision of the runtime follows from this record.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::opencl {

enum class DeviceType : std::uint8_t { cpu, gpu, accelerator, custom };

/// How memory behind pointers is provided, from best to worst.
enum class PointerMemory : std::uint8_t { usm, fine_svm, coarse_svm, buffers };

/// What the driver's compiler takes inside OpenCL C: NVIDIA's inline PTX, or AMD's builtins.
enum class Dialect : std::uint8_t { none, ptx, amdgcn };

/// The driver that a record has been cut down to.
enum class Restriction : std::uint8_t { none, nvidia, amd, intel_laptop, cl12 };

struct PlatformDescription {
  std::string name, vendor, version, profile;
  std::vector<std::string> extensions;
};

/// Bits of Capabilities::half_config, single_config and double_config. The values are OpenCL's.
namespace fp_config {
constexpr std::uint64_t denorm = 1, inf_nan = 2, round_to_nearest = 4, round_to_zero = 8, round_to_inf = 16, fma = 32,
                        soft_float = 64, correctly_rounded_divide_sqrt = 128;
} // namespace fp_config

/// Bits of Capabilities::atomic_capabilities and fence_capabilities. The values are OpenCL's.
namespace ordering {
constexpr std::uint64_t relaxed = 1, acq_rel = 2, seq_cst = 4, work_item = 8, work_group = 16, device = 32,
                        all_devices = 64;
} // namespace ordering

struct VectorWidths {
  std::uint32_t of_char = 0, of_short = 0, of_int = 0, of_long = 0, of_half = 0, of_float = 0, of_double = 0;
};

struct Capabilities {
  std::string name, vendor, version, driver_version, profile, c_version;
  std::string platform_name, platform_version;
  std::vector<std::string> extensions;
  DeviceType type = DeviceType::custom;
  Restriction restriction = Restriction::none;
  std::uint32_t vendor_id = 0;
  /// Versions are 100 * major + 10 * minor. `spirv_version` is zero if the driver takes no SPIR-V.
  unsigned opencl_version = 0, opencl_c_version = 0, spirv_version = 0;
  /// Optional features of OpenCL C 3.0, such as __opencl_c_subgroups.
  std::vector<std::string> c_features;
  Dialect dialect = Dialect::none;
  bool available = false, has_compiler = false, has_linker = false, little_endian = true, error_correction = false;
  std::uint32_t address_bits = 0, compute_units = 0, clock_mhz = 0;
  std::size_t timer_resolution = 0, printf_buffer_bytes = 0;

  std::size_t max_group_size = 0;
  /// In OpenCL's order: dimension 0 varies fastest.
  std::array<std::size_t, 3> max_group_extents{};
  std::size_t max_argument_bytes = 0;
  VectorWidths preferred_widths, native_widths;

  std::uint64_t global_bytes = 0, max_allocation_bytes = 0, local_bytes = 0, constant_bytes = 0, cache_bytes = 0;
  std::uint32_t cache_line_bytes = 0, base_alignment_bits = 0, max_constant_arguments = 0;
  /// 0 none, 1 read-only, 2 read-write.
  std::uint32_t cache_type = 0;
  bool dedicated_local_memory = false;
  PointerMemory pointer_memory = PointerMemory::buffers;
  /// The device has no memory of its own.
  bool unified_memory = false;
  /// Kernels can use any host address.
  bool system_pointers = false;
  /// The host and kernels can use atomics on the same host or shared allocation.
  bool concurrent_atomics = false;

  bool fp16 = false, fp64 = false, atomic64 = false;
  std::uint64_t half_config = 0, single_config = 0, double_config = 0;
  std::uint64_t atomic_capabilities = 0, fence_capabilities = 0;
  /// What the driver claims. core::Device::sub_group_sizes() says what works.
  bool claims_sub_groups = false;
  std::uint32_t max_sub_groups = 0;
  /// The least and the greatest of the driver's sizes that a kernel may require.
  std::array<std::size_t, 2> sub_group_size_range{1, SIZE_MAX};

  /// cl_ext_float_atomics, for both global and local memory.
  bool fp32_atomic_add = false, fp32_atomic_min_max = false, fp64_atomic_add = false, fp64_atomic_min_max = false;
  /// Queues can run host functions.
  bool native_kernels = false;

  /// Kernels run on the host's cores and in its memory, so nothing needs to be copied for them.
  bool is_host() const { return type == DeviceType::cpu && system_pointers; }
  /// It has no memory of its own, so its driver may use the host's in place. core::borrows_host_memory() says if it
  /// does.
  bool may_borrow_host_memory() const { return unified_memory && pointer_memory == PointerMemory::usm && !is_host(); }
  /// Host and shared allocations belong to the host or to the device at any time, and Spoke hands them over.
  bool migrates_memory() const { return pointer_memory >= PointerMemory::coarse_svm; }
  /// Atomics and fences take every order, and scopes up to the device.
  bool has_ordered_atomics() const {
    constexpr std::uint64_t all = ordering::acq_rel | ordering::seq_cst | ordering::device;
    return (atomic_capabilities & fence_capabilities & all) == all;
  }
  bool has_extension(std::string_view extension) const;
  bool has_c_feature(std::string_view feature) const;
};

const char* name_of(DeviceType type);
const char* name_of(PointerMemory memory);
const char* name_of(Restriction restriction);

} // namespace spoke::opencl
