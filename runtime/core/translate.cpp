// Turns a linked kernel into what one device's driver takes.
#include "runtime/core/translate.hpp"

#include "spirv/adapt.hpp"
#include "spirv/binary.hpp"
#include "spirv/opencl_c.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

/// On plain buffers, and with each argument padded to 8 bytes.
std::size_t argument_bytes(const spirv::Manifest& manifest, const Capabilities& device) {
  using enum spirv::ArgumentKind;
  std::size_t bytes = 0;
  for (const spirv::Argument& argument : manifest.arguments) {
    const bool is_pointer = argument.kind == pointer || argument.kind == closure_buffer || argument.kind == trap_record;
    bytes += is_address_word(manifest, argument, device) ? 24 : is_pointer ? 16 : 8;
  }
  return bytes;
}

} // namespace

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
  constexpr std::uint64_t all_orders = ordering::acq_rel | ordering::seq_cst | ordering::device;
  target.ordered_atomics = (device.atomic_capabilities & device.fence_capabilities & all_orders) == all_orders;
  target.system_scope_atomics = (device.atomic_capabilities & device.fence_capabilities & ordering::all_devices) != 0;
  target.fp32_atomics = {device.fp32_atomic_add, device.fp32_atomic_min_max};
  target.fp64_atomics = {device.fp64_atomic_add, device.fp64_atomic_min_max};
  target.wrap_decorations = device.has_extension("cl_khr_spirv_no_integer_wrap_decoration");
  target.expect_assume = device.has_extension("cl_khr_expect_assume");
  target.separate_addresses = device.pointer_memory == opencl::PointerMemory::buffers;
  return target;
}

bool is_address_word(const spirv::Manifest& manifest, const spirv::Argument& argument, const Capabilities& device) {
  return argument.kind == spirv::ArgumentKind::maybe_pointer &&
         device.pointer_memory == opencl::PointerMemory::buffers && manifest.has(spirv::Feature::indirect_access);
}

std::string missing_feature(const spirv::Manifest& manifest, const Device& device) {
  using spirv::Feature;
  const Capabilities& has = device.capabilities();
  if (manifest.has(Feature::fp64) && !has.fp64) return "double (aspect fp64)";
  if (manifest.has(Feature::fp16) && !has.fp16) return "half (aspect fp16)";
  if (manifest.has(Feature::atomic64) && !has.atomic64) return "64-bit atomics (aspect atomic64)";
  if (has.pointer_memory == opencl::PointerMemory::buffers) {
    if (manifest.has(Feature::stored_pointers)) return "pointers stored in device memory (SVM or USM)";
    if (const std::size_t bytes = argument_bytes(manifest, has); bytes > has.max_argument_bytes)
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

DriverInput translate(spirv::LinkedKernel kernel, const spirv::Target& target) {
  spirv::adapt(kernel.module, target);
  if (target.takes_spirv()) return {spirv::write_binary(kernel.module), "", "", kernel.module.entry_points.at(0).name};
  spirv::OpenClSource source = spirv::write_opencl_c(kernel.module, target);
  return {{}, std::move(source.text), std::move(source.options), source.kernel_names.at(0)};
}

} // namespace spoke::core
