// Device memory that is allocated and freed in a queue's order, without waiting for the device.
#pragma once

#include <sycl/queue.hpp>

#include <cstddef>

namespace spoke {
namespace detail {

SPOKE_API void* allocate_async(std::size_t count, std::size_t size, std::size_t alignment, const sycl::queue& queue);
/// From the pointer to the end of its USM allocation; SIZE_MAX if it is in none.
SPOKE_API std::size_t bytes_after(const void* pointer);
SPOKE_API void deallocate_async(void* pointer, const sycl::queue& queue);

} // namespace detail

/// As sycl::malloc_device. It may be memory that the queue's earlier commands still use, so another queue must first
/// depend on an event that this one gives later.
template <class T> T* malloc_async(std::size_t count, const sycl::queue& queue) {
  return static_cast<T*>(detail::allocate_async(count, sizeof(T), alignof(T), queue));
}

/// The commands already in the queue may still use the memory. An in-order queue keeps it for its next malloc_async.
inline void free_async(void* pointer, const sycl::queue& queue) { detail::deallocate_async(pointer, queue); }

} // namespace spoke
