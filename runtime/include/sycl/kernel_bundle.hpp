// sycl::kernel_bundle: some of the program's kernels, for some devices, with values for their specialisation constants.
#pragma once

#include <sycl/kernel.hpp>
#include <sycl/kernel_id.hpp>
#include <sycl/specialization.hpp>

namespace spoke::detail {

SPOKE_API bool image_has(const shared_state& image, const sycl::kernel_id& kernel, const sycl::device* on) noexcept;

/// What does not depend on a bundle's state.
class SPOKE_API any_bundle {
public:
  bool empty() const noexcept;
  sycl::backend get_backend() const noexcept { return sycl::backend::opencl; }
  sycl::context get_context() const noexcept;
  std::vector<sycl::device> get_devices() const noexcept;
  std::vector<sycl::kernel_id> get_kernel_ids() const;

  bool has_kernel(const sycl::kernel_id& kernel) const noexcept;
  bool has_kernel(const sycl::kernel_id& kernel, const sycl::device& target) const noexcept;
  template <class KernelName> bool has_kernel() const noexcept { return has_named(&kernel_tag<KernelName>, nullptr); }
  template <class KernelName> bool has_kernel(const sycl::device& target) const noexcept {
    return has_named(&kernel_tag<KernelName>, &target);
  }

  bool contains_specialization_constants() const noexcept { return reads(nullptr); }
  /// They reach a kernel as arguments.
  bool native_specialization_constant() const noexcept { return false; }
  template <auto& Id> bool has_specialization_constant() const noexcept { return reads(&Id); }
  template <auto& Id> specialization_t<Id> get_specialization_constant() const {
    return *static_cast<const specialization_t<Id>*>(value_of(&Id));
  }

protected:
  friend struct internals;
  explicit any_bundle(shared_state state) noexcept : state_(std::move(state)) {}

  sycl::kernel kernel_for(const sycl::kernel_id& kernel) const;
  void set_value(const void* id, const void* value, std::size_t bytes);
  /// An array of the device_image that suits the bundle's state.
  const void* images() const noexcept;
  std::size_t image_count() const noexcept;

  shared_state state_;

private:
  bool has_named(const void* tag, const sycl::device* on) const noexcept;
  /// Null stands for any.
  bool reads(const void* id) const noexcept;
  const void* value_of(const void* id) const;
};

} // namespace spoke::detail

namespace sycl {

/// Each holds one kernel.
template <bundle_state State> class device_image {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id& kernel) const noexcept { return spoke::detail::image_has(state_, kernel, nullptr); }
  bool has_kernel(const kernel_id& kernel, const device& target) const noexcept {
    return spoke::detail::image_has(state_, kernel, &target);
  }

private:
  SPOKE_IDENTIFIED_BY(device_image, state_.get())
  device_image(spoke::detail::internals, spoke::detail::shared_state state) noexcept : state_(std::move(state)) {}

  spoke::detail::shared_state state_;
};

template <bundle_state State> class kernel_bundle : public spoke::detail::any_bundle {
  template <bundle_state Given, bundle_state Wanted> using if_state = spoke::detail::require<Given == Wanted>;

public:
  using device_image_iterator = const device_image<State>*;

  kernel_bundle() = delete;

  template <bundle_state S = State, if_state<S, bundle_state::executable> = 0>
  kernel get_kernel(const kernel_id& id) const {
    return kernel_for(id);
  }
  template <class KernelName, bundle_state S = State, if_state<S, bundle_state::executable> = 0>
  kernel get_kernel() const {
    return kernel_for(get_kernel_id<KernelName>());
  }
  template <auto& Id, bundle_state S = State, if_state<S, bundle_state::input> = 0>
  void set_specialization_constant(spoke::detail::specialization_t<Id> value) {
    set_value(&Id, __builtin_addressof(value), sizeof value);
  }

  device_image_iterator begin() const { return static_cast<device_image_iterator>(images()); }
  device_image_iterator end() const { return begin() + image_count(); }

private:
  SPOKE_IDENTIFIED_BY(kernel_bundle, state_.get())
  kernel_bundle(spoke::detail::internals, spoke::detail::shared_state state) noexcept : any_bundle(std::move(state)) {}
};

} // namespace sycl

template <sycl::bundle_state State> struct std::hash<sycl::device_image<State>> : spoke::detail::identity_hash {};
template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> : spoke::detail::identity_hash {};
