// What a command group says about its kernel, apart from the launch.
#include "runtime/sycl/kernel_setting.hpp"

#include "runtime/core/kernel_info.hpp"
#include "runtime/sycl/bundle_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

namespace spoke::detail {

void KernelSetting::refuse_with_bundle() const {
  if (bundle_.get())
    fail(sycl::errc::invalid, "This command group uses a kernel bundle, so its specialisation constants are the "
                              "bundle's. Set and get them there.");
}

void KernelSetting::use_bundle(const shared_state& bundle, const sycl::context& context) {
  const auto& state = live_state<BundleState>(bundle);
  if (state.context != context)
    fail(sycl::errc::invalid, "The kernel bundle is of another context than the queue. Get it for the queue's.");
  if (!bundle_.get() && !values_.empty())
    fail(sycl::errc::invalid, "This command group has set a specialisation constant, so it cannot use a kernel "
                              "bundle. Set the constant in the bundle.");
  bundle_ = bundle;
  values_ = state.values();
}

void KernelSetting::set_constant(const void* id, const void* value, std::size_t bytes) {
  refuse_with_bundle();
  values_.set(id, value, bytes);
}

const void* KernelSetting::constant(const void* id) const {
  refuse_with_bundle();
  return values_.value_of(id);
}

unsigned KernelSetting::add_stream(std::size_t characters) {
  if (streams_ == UINT8_MAX) fail(sycl::errc::invalid, "A command group can have at most 255 streams.");
  characters_ += std::min<std::size_t>(characters, UINT32_MAX);
  return printf_channel + ++streams_;
}

void KernelSetting::set_argument(int index, const kernel_argument& argument) {
  constexpr int most = 4096;
  if (index < 0 || index >= most)
    fail(sycl::errc::kernel_argument, "A kernel has no argument " + std::to_string(index) + ".");
  arguments_.resize(std::max<std::size_t>(arguments_.size(), index + 1));
  const auto* const bytes = static_cast<const std::byte*>(argument.bytes);
  arguments_[index] = {argument, {bytes, bytes == nullptr ? bytes : bytes + argument.size}};
}

std::vector<kernel_argument> KernelSetting::arguments() const {
  std::vector<kernel_argument> all;
  for (const std::optional<Argument>& argument : arguments_) {
    if (!argument)
      fail(sycl::errc::kernel_argument, "Argument " + std::to_string(all.size()) + " of the kernel was not set.");
    all.emplace_back(argument->given).bytes = argument->bytes.data();
  }
  return all;
}

void KernelSetting::check(device_code& code, core::Device& device) const {
  const auto title = [&] { return "Kernel '" + core::manifest_of(code).name + "'"; };
  if (const std::optional<sycl::aspect> feature = missing_aspect(code, device))
    fail(sycl::errc::kernel_not_supported, title() + " asks for the aspect " + name_of(*feature) + ", which '" +
                                               device.capabilities().name + "' lacks. Choose another device.");
  if (!bundle_.get() || code.name == nullptr) return;
  const Image* image = state_as<BundleState>(bundle_).find(code.name);
  if (image == nullptr || std::ranges::count(image->devices, wrap(device)) == 0)
    fail(sycl::errc::kernel_not_supported,
         title() + " is not in the command group's kernel bundle for the device '" + device.capabilities().name + "'.");
}

} // namespace spoke::detail
