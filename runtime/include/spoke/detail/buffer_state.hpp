// What the buffer template asks of the runtime, which sees only bytes.
#pragma once

#include <sycl/property_list.hpp>

#include <cstddef>
#include <cstring>
#include <memory>

namespace spoke::detail {

/// A range of 1 to 3 dimensions, with ones put in front to make three.
struct extents3 {
  std::size_t of[3];
};

template <class Index> extents3 to_extents3(const Index& index, std::size_t padding) noexcept {
  constexpr int last = Index::dimensions - 1;
  return {{last >= 2 ? index[0] : padding, last >= 1 ? index[last / 2] : padding, index[last]}};
}

enum class host_memory {
  none,
  /// The user's, which the buffer only reads.
  borrowed_const,
  /// The user's, which gets the final contents.
  borrowed,
  /// The buffer's own, from its allocator.
  owned_empty,
  owned_filled,
};

struct buffer_origin {
  host_memory kind = host_memory::none;
  const void* data = nullptr;
  /// Null unless the buffer is to keep `data` alive.
  std::shared_ptr<const void> owner;
};

/// Takes a buffer's final contents.
class SPOKE_API final_writer {
public:
  final_writer() = default;
  final_writer(const final_writer&) = delete;
  final_writer& operator=(const final_writer&) = delete;
  virtual ~final_writer();
  virtual void write(const void* data, std::size_t bytes) = 0;
};

template <class T, class Iterator> class iterator_writer final : public final_writer {
public:
  explicit iterator_writer(Iterator destination) : destination_(destination) {}
  void write(const void* data, std::size_t bytes) override {
    const T* element = static_cast<const T*>(data);
    for (std::size_t left = bytes / sizeof(T); left > 0; --left, ++destination_) *destination_ = *element++;
  }

private:
  Iterator destination_;
};

template <class T> class weak_writer final : public final_writer {
public:
  explicit weak_writer(std::weak_ptr<T> destination) : destination_(std::move(destination)) {}
  void write(const void* data, std::size_t bytes) override {
    if (const auto alive = destination_.lock()) std::memmove(static_cast<void*>(alive.get()), data, bytes);
  }

private:
  std::weak_ptr<T> destination_;
};

/// Throws errc::memory_allocation if the size does not fit in size_t.
SPOKE_API std::size_t buffer_bytes(const extents3& extent, std::size_t element_size);

SPOKE_API shared_state make_buffer(const extents3& extent, std::size_t element_size, std::size_t alignment,
                                   buffer_origin origin, const sycl::property_list& properties);
SPOKE_API shared_state make_sub_buffer(const shared_state& parent, const extents3& parent_extent,
                                       const extents3& offset, const extents3& extent, std::size_t element_size);
SPOKE_API void check_reinterpretation(const shared_state& buffer, const extents3& extent, std::size_t element_size);
SPOKE_API bool is_sub_buffer(const shared_state& buffer) noexcept;
SPOKE_API const sycl::property_list& buffer_properties(const shared_state& buffer) noexcept;
SPOKE_API void set_write_back(const shared_state& buffer, bool enabled);
/// Takes over the writer. Null sends the final contents nowhere.
SPOKE_API void set_final_writer(const shared_state& buffer, final_writer* writer);
SPOKE_API void set_final_address(const shared_state& buffer, void* destination);

/// Throws errc::memory_allocation.
SPOKE_API void* allocate_host_elements(std::size_t count, std::size_t size, std::size_t alignment);
SPOKE_API void free_host_elements(void* elements) noexcept;

} // namespace spoke::detail
