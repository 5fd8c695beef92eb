// Lets standard containers keep their elements in host or shared USM.
#pragma once

#include <sycl/usm.hpp>

namespace sycl {

template <class T, usm::alloc AllocKind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(AllocKind != usm::alloc::device, "a container's elements cannot be in device memory; use shared");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U> struct rebind {
    using other = usm_allocator<U, AllocKind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context& owner, const device& target, const property_list& = {})
      : context_(owner), device_(target) {}
  usm_allocator(const queue& target, const property_list& = {})
      : context_(target.get_context()), device_(target.get_device()) {}
  // No move, because a container goes on using an allocator that it has moved from.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;
  template <class U>
  usm_allocator(const usm_allocator<U, AllocKind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_) {}

  T* allocate(std::size_t count) {
    T* const elements = aligned_alloc<T>(Alignment, count, device_, context_, AllocKind);
    if (!elements && count != 0)
      spoke::detail::fail(errc::memory_allocation, "usm_allocator could not allocate. Free other allocations, or ask "
                                                   "for no more than info::device::max_mem_alloc_size.");
    return elements;
  }
  void deallocate(T* elements, std::size_t) { sycl::free(static_cast<void*>(elements), context_); }

  template <class U, usm::alloc Kind, std::size_t Align>
  bool operator==(const usm_allocator<U, Kind, Align>& other) const noexcept {
    return AllocKind == Kind && Alignment == Align && context_ == other.context_ && device_ == other.device_;
  }
  template <class U, usm::alloc Kind, std::size_t Align>
  bool operator!=(const usm_allocator<U, Kind, Align>& other) const noexcept {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

  context context_;
  device device_;
};

} // namespace sycl
