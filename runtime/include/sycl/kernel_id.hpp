// sycl::kernel_id: names one of the program's kernels.
#pragma once

#include <spoke/detail/device_code.hpp>
#include <sycl/device.hpp>

namespace spoke::detail {
struct NamedKernel;
} // namespace spoke::detail

namespace sycl {

class SPOKE_API kernel_id {
public:
  kernel_id() = delete;

  const char* get_name() const noexcept;

private:
  SPOKE_IDENTIFIED_BY(kernel_id, state_)
  kernel_id(spoke::detail::internals, const spoke::detail::NamedKernel* state) noexcept : state_(state) {}

  const spoke::detail::NamedKernel* state_;
};

} // namespace sycl

namespace spoke::detail {

/// Throws errc::invalid if no kernel has the name that the tag stands for.
SPOKE_API sycl::kernel_id find_kernel_id(const void* tag);
SPOKE_API bool is_compatible(const sycl::kernel_id& kernel, const sycl::device& target);

} // namespace spoke::detail

namespace sycl {

template <class KernelName> kernel_id get_kernel_id() {
  return spoke::detail::find_kernel_id(&spoke::detail::kernel_tag<KernelName>);
}

/// Of the program and of all libraries that are loaded.
SPOKE_API std::vector<kernel_id> get_kernel_ids();

SPOKE_API bool is_compatible(const std::vector<kernel_id>& kernels, const device& target);
template <class KernelName> bool is_compatible(const device& target) {
  return spoke::detail::is_compatible(get_kernel_id<KernelName>(), target);
}

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : spoke::detail::identity_hash {};
