// Kernel objects and their information descriptors.
#include "runtime/core/foreign_module.hpp"
#include "runtime/core/kernel_info.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/sycl/bundle_state.hpp"
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/kernel_bundle_functions.hpp>

namespace spoke::detail {
namespace {

core::Device& member_for(const sycl::kernel& kernel, const sycl::device& target) {
  const auto& bundle = state_as<BundleState>(state_of(kernel).bundle);
  if (std::ranges::count(bundle.devices, target) == 0)
    fail(sycl::errc::invalid, "The device '" + capabilities_of(target).name + "' is not one of the kernel's bundle.");
  return core_of(bundle.context)->member(core_of(target));
}

device_code& code_on(const sycl::kernel& kernel, core::Device& device) {
  const KernelState& state = state_of(kernel);
  if (state.id) return code_of(*state.id);
  const opencl::KernelDescription native = opencl::describe(state.native.get());
  return core::ForeignModule::from_program(device, native.program).code_for(native.name, {});
}

core::KernelLimits limits_on(const sycl::kernel& kernel, const sycl::device& target) {
  core::Device& device = member_for(kernel, target);
  return translating([&] { return core::limits_of(code_on(kernel, device), device); });
}

const spirv::Manifest& manifest_on(const sycl::kernel& kernel, const sycl::device& target) {
  return translating(
      [&]() -> const spirv::Manifest& { return core::manifest_of(code_on(kernel, member_for(kernel, target))); });
}

std::vector<std::size_t> possible_sub_groups(const sycl::kernel& kernel, const sycl::device& target) {
  const std::size_t required = manifest_on(kernel, target).required_sub_group_size;
  return required != 0 ? std::vector{required} : target.get_info<sycl::info::device::sub_group_sizes>();
}

} // namespace
} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;

context kernel::get_context() const { return state_as<BundleState>(state_of(*this).bundle).context; }

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return as_bundle<bundle_state::executable>(state_of(*this).bundle);
}

std::uint32_t info::kernel::num_args::of(const sycl::kernel& subject) {
  if (!state_of(subject).native)
    fail(errc::invalid, "Only a kernel from make_kernel has a number of arguments; a C++ kernel has captures.");
  return translating([&] { return spoke::opencl::describe(state_of(subject).native.get()).parameters; });
}

std::string info::kernel::attributes::of(const sycl::kernel& subject) {
  const KernelState& state = state_of(subject);
  if (!state.id) return translating([&] { return spoke::opencl::describe(state.native.get()).attributes; });
  const spoke::spirv::Manifest manifest = translating([&] { return spoke::core::manifest_of(code_of(*state.id)); });
  std::string text;
  if (const auto [x, y, z] = manifest.required_group_size; x != 0)
    text = "reqd_work_group_size(" + std::to_string(z) + "," + std::to_string(y) + "," + std::to_string(x) + ") ";
  if (manifest.required_sub_group_size != 0)
    text += "reqd_sub_group_size(" + std::to_string(manifest.required_sub_group_size) + ") ";
  return text.substr(0, text.size() - 1);
}

namespace info::kernel_device_specific {

range<3> global_work_size::of(const sycl::kernel&, const sycl::device&) {
  fail(errc::invalid, "Only a built-in kernel has a global_work_size, and Spoke offers none.");
}

std::size_t work_group_size::of(const sycl::kernel& subject, const sycl::device& target) {
  return limits_on(subject, target).max_group_size;
}

range<3> compile_work_group_size::of(const sycl::kernel& subject, const sycl::device& target) {
  const auto [x, y, z] = manifest_on(subject, target).required_group_size;
  return {z, y, x};
}

std::size_t preferred_work_group_size_multiple::of(const sycl::kernel& subject, const sycl::device& target) {
  const spoke::core::KernelLimits limits = limits_on(subject, target);
  return std::min(limits.preferred_group_multiple, limits.max_group_size);
}

std::size_t private_mem_size::of(const sycl::kernel& subject, const sycl::device& target) {
  return limits_on(subject, target).private_bytes;
}

std::uint32_t max_num_sub_groups::of(const sycl::kernel& subject, const sycl::device& target) {
  const std::size_t least = possible_sub_groups(subject, target).front();
  return (work_group_size::of(subject, target) + least - 1) / least;
}

std::uint32_t compile_num_sub_groups::of(const sycl::kernel& subject, const sycl::device& target) {
  member_for(subject, target);
  return 0;
}

std::uint32_t max_sub_group_size::of(const sycl::kernel& subject, const sycl::device& target) {
  return possible_sub_groups(subject, target).back();
}

std::uint32_t compile_sub_group_size::of(const sycl::kernel& subject, const sycl::device& target) {
  return manifest_on(subject, target).required_sub_group_size;
}

} // namespace info::kernel_device_specific
} // namespace sycl
