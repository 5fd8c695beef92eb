// The properties and the default allocator of buffers.
#pragma once

#include <spoke/detail/buffer_state.hpp>
#include <sycl/context.hpp>

namespace sycl {

namespace property::buffer {

struct use_host_ptr : spoke::detail::property<spoke::detail::use_host_ptr_bit, spoke::detail::property_owner::buffer> {
};

class use_mutex : public spoke::detail::property<spoke::detail::use_mutex_bit, spoke::detail::property_owner::buffer> {
public:
  use_mutex(std::mutex& mutex) : mutex_(&mutex) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }

private:
  friend class sycl::property_list;
  void save(spoke::detail::property_values& values) const noexcept { values.mutex = mutex_; }
  template <class Self> static Self load(const spoke::detail::property_values& values) { return *values.mutex; }

  std::mutex* mutex_;
};

class context_bound
    : public spoke::detail::property<spoke::detail::context_bound_bit, spoke::detail::property_owner::buffer> {
public:
  context_bound(context bound) : context_(std::move(bound)) {}
  context get_context() const { return context_; }

private:
  friend class sycl::property_list;
  void save(spoke::detail::property_values& values) const noexcept {
    values.context = spoke::detail::internals::state(context_);
  }
  template <class Self> static Self load(const spoke::detail::property_values& values) {
    return spoke::detail::internals::make<context>(values.context);
  }

  context context_;
};

} // namespace property::buffer

template <class T> struct buffer_allocator {
  using value_type = T;

  buffer_allocator() = default;
  template <class U> buffer_allocator(const buffer_allocator<U>&) noexcept {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(spoke::detail::allocate_host_elements(count, sizeof(T), alignof(T)));
  }
  void deallocate(T* elements, std::size_t) noexcept { spoke::detail::free_host_elements(elements); }

  template <class U> bool operator==(const buffer_allocator<U>&) const noexcept { return true; }
  template <class U> bool operator!=(const buffer_allocator<U>&) const noexcept { return false; }
};

} // namespace sycl
