// sycl::interop_handle: gives a host task the OpenCL objects behind its queue and its accessors.
#pragma once

#include <spoke/detail/opencl_types.hpp>
#include <sycl/accessor.hpp>
#include <sycl/backend.hpp>

namespace spoke::detail {
class InteropScope;
} // namespace spoke::detail

namespace sycl {

/// The objects are not retained for the caller. The task ends once what it put in the native queue has finished.
class SPOKE_API interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept { return backend::opencl; }
  template <backend = backend::opencl> _cl_command_queue* get_native_queue() const { return native_queue(); }
  template <backend = backend::opencl> _cl_device_id* get_native_device() const { return native_device(); }
  template <backend = backend::opencl> _cl_context* get_native_context() const { return native_context(); }

  /// One object, for all of the accessor's buffer. It lasts until the task ends.
  template <backend = backend::opencl, class T, int D, access_mode Mode, target Target, access::placeholder P>
  auto get_native_mem(const accessor<T, D, Mode, Target, P>& given) const {
    return std::vector{native_memory(spoke::detail::internals::state(given).handle.get())};
  }

private:
  friend struct spoke::detail::internals;
  interop_handle(spoke::detail::internals, spoke::detail::InteropScope* state) noexcept : state_(state) {}

  _cl_command_queue* native_queue() const;
  _cl_device_id* native_device() const;
  _cl_context* native_context() const;
  _cl_mem* native_memory(spoke::detail::accessor_record* record) const;

  spoke::detail::InteropScope* state_;
};

} // namespace sycl
