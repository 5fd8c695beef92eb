// Getting, joining and building kernel bundles.
#pragma once

#include <sycl/kernel_bundle.hpp>

namespace spoke::detail {

struct bundle_request {
  sycl::bundle_state state;
  const sycl::context& context;
  /// Null for all of the context's.
  const std::vector<sycl::device>* devices = nullptr;
  /// Null for all that suit a device.
  const std::vector<sycl::kernel_id>* kernels = nullptr;
  /// The kernel_tag of one kernel, instead of a list.
  const void* name = nullptr;
};

SPOKE_API shared_state get_bundle(const bundle_request& request);
SPOKE_API shared_state select_bundle(const bundle_request& request, callback<bool, const shared_state&> wants_image);
SPOKE_API bool has_bundle(const bundle_request& request);
SPOKE_API shared_state join_bundles(sycl::bundle_state state, const std::vector<shared_state>& bundles);

template <sycl::bundle_state State> sycl::kernel_bundle<State> as_bundle(shared_state state) {
  return internals::make<sycl::kernel_bundle<State>>(std::move(state));
}

template <sycl::bundle_state State, class Selector>
sycl::kernel_bundle<State> select_bundle(const bundle_request& request, Selector& selector) {
  auto wants = [&](const shared_state& image) { return selector(internals::make<sycl::device_image<State>>(image)); };
  return as_bundle<State>(select_bundle(request, {internals{}, wants}));
}

} // namespace spoke::detail

namespace sycl {

// Each way to ask exists with and without a list of devices, both to get a bundle and to ask whether there is one.
#define SPOKE_UNPACK(...) __VA_ARGS__
#define SPOKE_BUNDLE_QUERY(header, parameters, ...)                                                                    \
  template <SPOKE_UNPACK header> kernel_bundle<State> get_kernel_bundle parameters {                                   \
    return spoke::detail::as_bundle<State>(spoke::detail::get_bundle({State, owner, __VA_ARGS__}));                    \
  }                                                                                                                    \
  template <SPOKE_UNPACK header> bool has_kernel_bundle parameters {                                                   \
    return spoke::detail::has_bundle({State, owner, __VA_ARGS__});                                                     \
  }
SPOKE_BUNDLE_QUERY((bundle_state State), (const context& owner), nullptr)
SPOKE_BUNDLE_QUERY((bundle_state State), (const context& owner, const std::vector<device>& devices), &devices)
SPOKE_BUNDLE_QUERY((bundle_state State), (const context& owner, const std::vector<kernel_id>& kernels), nullptr,
                   &kernels)
SPOKE_BUNDLE_QUERY((bundle_state State),
                   (const context& owner, const std::vector<device>& devices, const std::vector<kernel_id>& kernels),
                   &devices, &kernels)
SPOKE_BUNDLE_QUERY((class KernelName, bundle_state State), (const context& owner), nullptr, nullptr,
                   &spoke::detail::kernel_tag<KernelName>)
SPOKE_BUNDLE_QUERY((class KernelName, bundle_state State), (const context& owner, const std::vector<device>& devices),
                   &devices, nullptr, &spoke::detail::kernel_tag<KernelName>)
#undef SPOKE_BUNDLE_QUERY
#undef SPOKE_UNPACK

template <bundle_state State, class Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector) {
  return spoke::detail::select_bundle<State>({State, owner}, selector);
}
template <bundle_state State, class Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, Selector selector) {
  return spoke::detail::select_bundle<State>({State, owner, &devices}, selector);
}

template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  std::vector<spoke::detail::shared_state> states;
  states.reserve(bundles.size());
  for (const kernel_bundle<State>& bundle : bundles) states.push_back(spoke::detail::internals::state(bundle));
  return spoke::detail::as_bundle<State>(spoke::detail::join_bundles(State, states));
}

SPOKE_API kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input>& bundle,
                                                      const std::vector<device>& devices, const property_list& = {});
SPOKE_API kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input>& bundle,
                                                      const property_list& = {});

SPOKE_API kernel_bundle<bundle_state::executable> link(const std::vector<kernel_bundle<bundle_state::object>>& bundles,
                                                       const std::vector<device>& devices, const property_list& = {});
SPOKE_API kernel_bundle<bundle_state::executable> link(const std::vector<kernel_bundle<bundle_state::object>>& bundles,
                                                       const property_list& = {});
SPOKE_API kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object>& bundle,
                                                       const std::vector<device>& devices, const property_list& = {});
SPOKE_API kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object>& bundle,
                                                       const property_list& = {});

SPOKE_API kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input>& bundle,
                                                        const std::vector<device>& devices, const property_list& = {});
SPOKE_API kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input>& bundle,
                                                        const property_list& = {});

} // namespace sycl
