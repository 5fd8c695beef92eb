// What the vendors' drivers, and plain OpenCL 1.2, lack.
#include "runtime/opencl/restriction.hpp"

#include "runtime/opencl/error.hpp"

#include <algorithm>

namespace spoke::opencl {
namespace {

template <class Number> void cap(Number& value, std::type_identity_t<Number> most) { value = std::min(value, most); }

/// Drops the extensions and OpenCL C features that have any of `parts` in their names.
void drop_named(Capabilities& device, std::initializer_list<std::string_view> parts) {
  const auto matches = [&](const std::string& name) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
  };
  std::erase_if(device.extensions, matches);
  std::erase_if(device.c_features, matches);
}

void drop_spirv(Capabilities& device) {
  device.spirv_version = 0;
  drop_named(device, {"spir", "il_program", "expect_assume"});
}

void drop_half(Capabilities& device) {
  device.fp16 = false;
  device.half_config = device.preferred_widths.of_half = device.native_widths.of_half = 0;
  drop_named(device, {"fp16"});
}

void drop_double(Capabilities& device) {
  device.fp64 = false;
  device.double_config = device.preferred_widths.of_double = device.native_widths.of_double = 0;
  drop_named(device, {"fp64"});
}

void drop_float_atomics(Capabilities& device) {
  device.fp32_atomic_add = device.fp32_atomic_min_max = device.fp64_atomic_add = device.fp64_atomic_min_max = false;
  drop_named(device, {"float_atomics", "__opencl_c_ext_fp"});
}

void drop_sub_groups(Capabilities& device) {
  device.claims_sub_groups = false;
  device.max_sub_groups = 0;
  drop_named(device, {"subgroup"});
}

/// What NVIDIA's, AMD's and a plain driver all lack.
void keep_to_source(Capabilities& device, unsigned opencl_c_version) {
  drop_spirv(device);
  drop_float_atomics(device);
  drop_named(device, {"cl_intel_"});
  cap(device.opencl_c_version, opencl_c_version);
  device.c_features.clear();
  device.unified_memory = false;
}

void keep_to_opencl_c_12(Capabilities& device) {
  using namespace ordering;
  keep_to_source(device, 120);
  drop_sub_groups(device);
  drop_half(device);
  cap(device.constant_bytes, 64 << 10);
  device.atomic_capabilities &= relaxed | work_group | ordering::device;
  device.fence_capabilities &= relaxed | acq_rel | work_group | ordering::device;
}

void as_nvidia(Capabilities& device) {
  keep_to_opencl_c_12(device);
  limit_pointer_memory(device, PointerMemory::coarse_svm);
  cap(device.max_argument_bytes, 4352);
  cap(device.max_allocation_bytes, device.global_bytes / 4);
}

void as_amd(Capabilities& device) {
  if (device.has_c_feature("__opencl_c_subgroups") && !device.has_extension("cl_khr_subgroups"))
    device.extensions.emplace_back("cl_khr_subgroups");
  keep_to_source(device, 200);
  drop_named(device, {"cl_khr_subgroup_"});
  if (!device.has_extension("cl_khr_subgroups")) drop_sub_groups(device);
  limit_pointer_memory(device, PointerMemory::fine_svm);
  cap(device.opencl_version, 200);
  cap(device.max_argument_bytes, 1024);
  cap(device.max_allocation_bytes, device.global_bytes / 100 * 85);
}

void as_intel_laptop(Capabilities& device) {
  drop_double(device);
  drop_float_atomics(device);
  limit_pointer_memory(device, PointerMemory::usm);
  device.sub_group_size_range = {8, 32};
  cap(device.max_argument_bytes, 2048);
  cap(device.max_allocation_bytes, std::uint64_t{4} << 30);
}

void as_opencl_12(Capabilities& device) {
  keep_to_opencl_c_12(device);
  limit_pointer_memory(device, PointerMemory::buffers);
  cap(device.opencl_version, 120);
  cap(device.max_argument_bytes, 1024);
  cap(device.max_allocation_bytes, device.global_bytes / 4);
}

} // namespace

const char* name_of(Restriction restriction) {
  constexpr std::array names{"", "nvidia", "amd", "intel-laptop", "cl12"};
  return names[static_cast<std::size_t>(restriction)];
}

Restriction parse_restriction(std::string_view setting) {
  using enum Restriction;
  for (const Restriction restriction : {none, nvidia, amd, intel_laptop, cl12})
    if (setting == name_of(restriction)) return restriction;
  throw Error(ErrorKind::runtime, "SPOKE_RESTRICT is '" + std::string(setting) +
                                      "'. Set it to 'nvidia', 'amd', 'intel-laptop' or 'cl12', or unset it to use all "
                                      "that each driver offers");
}

void limit_pointer_memory(Capabilities& device, PointerMemory memory) {
  device.pointer_memory = std::max(device.pointer_memory, memory);
  device.system_pointers = device.concurrent_atomics = false;
}

Capabilities restricted(Capabilities device, Restriction restriction) {
  switch (restriction) {
  case Restriction::none: return device;
  case Restriction::nvidia: as_nvidia(device); break;
  case Restriction::amd: as_amd(device); break;
  case Restriction::intel_laptop: as_intel_laptop(device); break;
  case Restriction::cl12: as_opencl_12(device); break;
  }
  if (restriction != (device.dialect == Dialect::ptx ? Restriction::nvidia : Restriction::amd))
    device.dialect = Dialect::none;
  cap(device.max_constant_arguments, restriction == Restriction::nvidia ? 9 : 8);
  device.restriction = restriction;
  device.native_kernels = false;
  return device;
}

} // namespace spoke::opencl
