// From SYCL's objects to OpenCL's and back. Each way retains what it is given or gives.
#pragma once

#include <spoke/detail/opencl_types.hpp>
#include <sycl/buffer.hpp>
#include <sycl/kernel_bundle_functions.hpp>
#include <sycl/queue.hpp>

namespace spoke::detail {

template <class Input, class Return = Input> struct native_types {
  using input = Input;
  using result = Return;
};

template <class Object> struct native_of;
template <> struct native_of<sycl::platform> : native_types<_cl_platform_id*> {};
template <> struct native_of<sycl::device> : native_types<_cl_device_id*> {};
template <> struct native_of<sycl::context> : native_types<_cl_context*> {};
template <> struct native_of<sycl::queue> : native_types<_cl_command_queue*> {};
template <> struct native_of<sycl::kernel> : native_types<_cl_kernel*> {};
template <> struct native_of<sycl::event> : native_types<std::vector<_cl_event*>> {};
template <sycl::bundle_state State>
struct native_of<sycl::kernel_bundle<State>> : native_types<_cl_program*, std::vector<_cl_program*>> {};
template <class T, int Dimensions, class Allocator>
struct native_of<sycl::buffer<T, Dimensions, Allocator>> : native_types<_cl_mem*, std::vector<_cl_mem*>> {};

SPOKE_API _cl_platform_id* native(const sycl::platform& object);
SPOKE_API _cl_device_id* native(const sycl::device& object);
SPOKE_API _cl_context* native(const sycl::context& object);
SPOKE_API _cl_command_queue* native(const sycl::queue& object);
SPOKE_API _cl_kernel* native(const sycl::kernel& object);
SPOKE_API std::vector<_cl_event*> native(const sycl::event& object);
SPOKE_API std::vector<_cl_program*> native(const any_bundle& object);
template <class T, int Dimensions, class Allocator>
std::vector<_cl_mem*> native(const sycl::buffer<T, Dimensions, Allocator>&) {
  static_assert(sizeof(T) == 0, "a buffer has a cl_mem only inside a host task: use interop_handle::get_native_mem");
  return {};
}

SPOKE_API sycl::platform adopt(_cl_platform_id* handle);
SPOKE_API sycl::device adopt(_cl_device_id* handle);
SPOKE_API sycl::context adopt(_cl_context* handle, const sycl::async_handler& on_errors);
SPOKE_API sycl::queue adopt(_cl_command_queue* handle, const sycl::context& owner,
                            const sycl::async_handler& on_errors);
SPOKE_API sycl::event adopt(_cl_event* handle, const sycl::context& owner);
SPOKE_API sycl::event adopt(const std::vector<_cl_event*>& handles, const sycl::context& owner);
SPOKE_API sycl::kernel adopt(_cl_kernel* handle, const sycl::context& owner);
SPOKE_API shared_state adopt(_cl_program* handle, const sycl::context& owner, sycl::bundle_state state);

/// See <spoke/boost_compute.hpp>. The first retains the buffer, and sets where in it the pointer is.
SPOKE_API _cl_mem* buffer_for(const sycl::queue& owner, void* pointer, std::size_t bytes, std::size_t& offset);
SPOKE_API std::shared_ptr<void> pointer_for(const sycl::queue& owner, _cl_mem* handle);

/// Throws errc::invalid unless it holds a whole number of elements.
SPOKE_API std::size_t elements_in(_cl_mem* handle, const sycl::context& owner, std::size_t element_size);
/// Gives the buffer the object's contents once they are available, and the object the buffer's final contents.
SPOKE_API void mirror(const shared_state& buffer, _cl_mem* handle, const sycl::context& owner, sycl::event available);

} // namespace spoke::detail

namespace sycl {

template <backend> struct backend_traits {
  template <class Object> using input_type = typename spoke::detail::native_of<Object>::input;
  template <class Object> using return_type = typename spoke::detail::native_of<Object>::result;
};

template <backend Backend, class Object>
using backend_input_t = typename backend_traits<Backend>::template input_type<Object>;
template <backend Backend, class Object>
using backend_return_t = typename backend_traits<Backend>::template return_type<Object>;

template <backend Backend, class Object> backend_return_t<Backend, Object> get_native(const Object& object) {
  return spoke::detail::native(object);
}

template <backend> platform make_platform(_cl_platform_id* handle) { return spoke::detail::adopt(handle); }
template <backend> device make_device(_cl_device_id* handle) { return spoke::detail::adopt(handle); }
template <backend> context make_context(_cl_context* handle, const async_handler& on_errors = {}) {
  return spoke::detail::adopt(handle, on_errors);
}
template <backend>
queue make_queue(_cl_command_queue* handle, const context& owner, const async_handler& on_errors = {}) {
  return spoke::detail::adopt(handle, owner, on_errors);
}
template <backend> event make_event(_cl_event* handle, const context& owner) {
  return spoke::detail::adopt(handle, owner);
}
template <backend> event make_event(const std::vector<_cl_event*>& handles, const context& owner) {
  return spoke::detail::adopt(handles, owner);
}
template <backend> kernel make_kernel(_cl_kernel* handle, const context& owner) {
  return spoke::detail::adopt(handle, owner);
}
template <backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(_cl_program* handle, const context& owner) {
  return spoke::detail::as_bundle<State>(spoke::detail::adopt(handle, owner, State));
}

template <backend, class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT> make_buffer(_cl_mem* handle, const context& owner, event available = {}) {
  static_assert(Dimensions == 1, "a cl_mem has one dimension: reinterpret the buffer to give it more");
  buffer<T, Dimensions, AllocatorT> made{range<Dimensions>(spoke::detail::elements_in(handle, owner, sizeof(T)))};
  spoke::detail::mirror(spoke::detail::internals::state(made), handle, owner, std::move(available));
  return made;
}

namespace opencl {

inline bool has_extension(const platform& subject, const std::string& name) { return subject.has_extension(name); }
inline bool has_extension(const device& subject, const std::string& name) { return subject.has_extension(name); }

} // namespace opencl

} // namespace sycl
