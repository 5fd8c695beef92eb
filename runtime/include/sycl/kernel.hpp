// sycl::kernel: one kernel of an executable bundle.
#pragma once

#include <sycl/context.hpp>

namespace sycl {

enum class bundle_state { input, object, executable };

template <bundle_state State> class kernel_bundle;

class SPOKE_API kernel {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return backend::opencl; }
  context get_context() const;
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;
  SPOKE_ANSWERS_QUERIES
  /// Builds the kernel for the device if need be.
  template <class Param> typename Param::return_type get_info(const device& target) const {
    return Param::of(*this, target);
  }

private:
  SPOKE_IDENTIFIED_BY(kernel, state_.get())
  kernel(spoke::detail::internals, spoke::detail::shared_state state) noexcept : state_(std::move(state)) {}

  spoke::detail::shared_state state_;
};

} // namespace sycl

template <> struct std::hash<sycl::kernel> : spoke::detail::identity_hash {};
