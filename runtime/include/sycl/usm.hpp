// Unified shared memory: allocations behind plain pointers, and what can be asked about them.
#pragma once

#include <sycl/queue.hpp>

namespace sycl::usm {
enum class alloc { host, device, shared, unknown };
} // namespace sycl::usm

namespace spoke::detail {

template <class T> inline constexpr std::size_t element_size = sizeof(T);
template <> inline constexpr std::size_t element_size<void> = 1;
template <class T> inline constexpr std::size_t element_alignment = alignof(T);
template <> inline constexpr std::size_t element_alignment<void> = 1;

struct usm_request {
  sycl::usm::alloc kind;
  std::size_t count, size;
  /// The user's, which may be zero, and the element type's.
  std::size_t alignment, least_alignment;
};

/// These return null if the size is zero or too large, or the alignment is not a power of two.
SPOKE_API void* allocate_usm(const usm_request& request, const sycl::queue& queue);
SPOKE_API void* allocate_usm(const usm_request& request, const sycl::device& device, const sycl::context& context);
SPOKE_API void* allocate_usm(const usm_request& request, const sycl::context& context);

template <class T, class... Where>
T* allocate_usm(sycl::usm::alloc kind, std::size_t alignment, std::size_t count, const Where&... where) {
  return static_cast<T*>(allocate_usm({kind, count, element_size<T>, alignment, element_alignment<T>}, where...));
}

} // namespace spoke::detail

namespace sycl {

// Each function exists untyped, with a size in bytes, and as a template with a count of elements.
#define SPOKE_UNPACK(...) __VA_ARGS__
#define SPOKE_ALLOCATION(name, parameters, arguments)                                                                  \
  inline void* name(SPOKE_UNPACK parameters, const property_list& = {}) {                                              \
    return spoke::detail::allocate_usm<void> arguments;                                                                \
  }                                                                                                                    \
  template <class T> T* name(SPOKE_UNPACK parameters, const property_list& = {}) {                                     \
    return spoke::detail::allocate_usm<T> arguments;                                                                   \
  }
#define SPOKE_ALLOCATIONS(suffix, kind, where, ...)                                                                    \
  SPOKE_ALLOCATION(malloc##suffix, (std::size_t count, __VA_ARGS__), (kind, 0, count, SPOKE_UNPACK where))             \
  SPOKE_ALLOCATION(aligned_alloc##suffix, (std::size_t alignment, std::size_t count, __VA_ARGS__),                     \
                   (kind, alignment, count, SPOKE_UNPACK where))
SPOKE_ALLOCATIONS(_device, usm::alloc::device, (target), const queue& target)
SPOKE_ALLOCATIONS(_device, usm::alloc::device, (target, owner), const device& target, const context& owner)
SPOKE_ALLOCATIONS(_shared, usm::alloc::shared, (target), const queue& target)
SPOKE_ALLOCATIONS(_shared, usm::alloc::shared, (target, owner), const device& target, const context& owner)
SPOKE_ALLOCATIONS(_host, usm::alloc::host, (target), const queue& target)
SPOKE_ALLOCATIONS(_host, usm::alloc::host, (owner), const context& owner)
SPOKE_ALLOCATIONS(, kind, (target), const queue& target, usm::alloc kind)
SPOKE_ALLOCATIONS(, kind, (target, owner), const device& target, const context& owner, usm::alloc kind)
#undef SPOKE_ALLOCATIONS
#undef SPOKE_ALLOCATION
#undef SPOKE_UNPACK

SPOKE_API void free(void* pointer, const context& owner);
SPOKE_API void free(void* pointer, const queue& owner);

SPOKE_API usm::alloc get_pointer_type(const void* pointer, const context& owner);
SPOKE_API device get_pointer_device(const void* pointer, const context& owner);

} // namespace sycl
