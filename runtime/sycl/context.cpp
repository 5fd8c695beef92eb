// Contexts.
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <map>

namespace spoke::detail {

const sycl::context& default_context_of(const sycl::device& device) {
  // Never destroyed, because the destructors of global objects may make queues.
  static const auto* const contexts = [] {
    auto* const all = new std::map<const core::Platform*, sycl::context>;
    for (const core::Platform* platform : core::platforms())
      all->emplace(platform, internals::make<sycl::context>(make_state<ContextState>(core::default_context(*platform),
                                                                                     nullptr, sycl::property_list())));
    return all;
  }();
  return contexts->at(&core_of(device).platform());
}

namespace {

std::shared_ptr<core::Context> context_of(const std::vector<sycl::device>& members) {
  std::vector<core::Device*> devices;
  for (const sycl::device& member : members)
    if (std::ranges::count(devices, &core_of(member)) == 0) devices.push_back(&core_of(member));
  return translating([&] { return std::make_shared<core::Context>(std::move(devices)); });
}

/// The values of a device descriptor that every device of the context has.
template <class Descriptor> typename Descriptor::return_type common(const sycl::context& context) {
  const std::vector<sycl::device> devices = context.get_devices();
  auto values = devices.front().get_info<Descriptor>();
  for (const sycl::device& device : devices) {
    const auto own = device.get_info<Descriptor>();
    std::erase_if(values, [&](auto value) { return std::ranges::count(own, value) == 0; });
  }
  return values;
}

} // namespace
} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;

context::context(const property_list& properties) : context(device(), properties) {}
context::context(async_handler handler, const property_list& properties)
    : context(device(), std::move(handler), properties) {}
context::context(const device& member, const property_list& properties)
    : context(member, async_handler(), properties) {}
context::context(const device& member, async_handler handler, const property_list& properties)
    : context(std::vector<device>(1, member), std::move(handler), properties) {}
context::context(const platform& owner, const property_list& properties) : context(owner.get_devices(), properties) {}
context::context(const platform& owner, async_handler handler, const property_list& properties)
    : context(owner.get_devices(), std::move(handler), properties) {}
context::context(const std::vector<device>& members, const property_list& properties)
    : context(members, async_handler(), properties) {}
context::context(const std::vector<device>& members, async_handler handler, const property_list& properties)
    : state_(make_state<ContextState>(context_of(members), std::move(handler), properties)) {}

platform context::get_platform() const { return internals::make<platform>(&core_of(*this)->platform()); }
std::vector<device> context::get_devices() const { return wrap(core_of(*this)->devices()); }
const property_list& context::properties() const noexcept { return state_as<ContextState>(state_).properties; }

namespace info::context {

sycl::platform platform::of(const sycl::context& subject) { return subject.get_platform(); }
std::vector<sycl::device> devices::of(const sycl::context& subject) { return subject.get_devices(); }

std::vector<memory_order> atomic_memory_order_capabilities::of(const sycl::context& subject) {
  return common<device::atomic_memory_order_capabilities>(subject);
}
std::vector<memory_order> atomic_fence_order_capabilities::of(const sycl::context& subject) {
  return common<device::atomic_fence_order_capabilities>(subject);
}
std::vector<memory_scope> atomic_memory_scope_capabilities::of(const sycl::context& subject) {
  return common<device::atomic_memory_scope_capabilities>(subject);
}
std::vector<memory_scope> atomic_fence_scope_capabilities::of(const sycl::context& subject) {
  return common<device::atomic_fence_scope_capabilities>(subject);
}

} // namespace info::context

} // namespace sycl
