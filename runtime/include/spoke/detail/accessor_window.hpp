// Where an accessor's elements are. A closure reaches the device as plain bytes, so a window is mostly plain fields.
#pragma once

#include <spoke/detail/buffer_state.hpp>
#include <spoke/detail/device_builtin.hpp>
#include <spoke/detail/device_code.hpp>
#include <sycl/access.hpp>
#include <sycl/id.hpp>

namespace sycl {
class handler;
} // namespace sycl

namespace spoke::detail {

/// The part of a device accessor's state that the headers read.
struct accessor_record {
  /// The first element, set before a host task runs.
  void* host_first = nullptr;
};

SPOKE_API void retain(accessor_record* record) noexcept;
SPOKE_API void release(accessor_record* record) noexcept;

/// A counted reference that kernels may copy, since there it does nothing.
class SPOKE_HOST_ONLY accessor_handle {
public:
  accessor_handle() = default;
  explicit accessor_handle(accessor_record* adopted) noexcept : record_(adopted) {}
  accessor_handle(const accessor_handle& other) noexcept {
    if (SPOKE_ON_DEVICE()) return;
    record_ = other.record_;
    if (record_) retain(record_);
  }
  accessor_handle(accessor_handle&& other) noexcept {
    if (SPOKE_ON_DEVICE()) return;
    record_ = other.record_;
    other.record_ = nullptr;
  }
  accessor_handle& operator=(accessor_handle other) noexcept {
    if (SPOKE_ON_DEVICE()) return *this;
    accessor_record* const old = record_;
    record_ = other.record_;
    other.record_ = old;
    return *this;
  }
  ~accessor_handle() {
    if (SPOKE_ON_DEVICE()) return;
    if (record_) release(record_);
  }

  accessor_record* get() const noexcept { return record_; }

private:
  accessor_record* record_ = nullptr;
};

struct access_request {
  shared_object* buffer;
  extents3 extent, range, offset;
  std::size_t element_size;
  sycl::access_mode mode;
  bool no_init;
};

struct device_grant {
  accessor_record* record;
  /// Stands for the first element until a launch puts the device's address in its place.
  void* token;
  std::size_t identity;
};

struct host_grant {
  shared_object* lock;
  void* first;
};

struct local_grant {
  std::size_t offset;
  std::size_t identity;
};

/// With no handler, the accessor is a placeholder.
SPOKE_API device_grant request_device_access(const access_request& request, sycl::target target, sycl::handler* group);
/// Blocks until the elements are on the host.
SPOKE_API host_grant request_host_access(const access_request& request);
SPOKE_API local_grant request_local_memory(sycl::handler& group, const extents3& range, std::size_t element_size,
                                           std::size_t alignment);

/// A box of `range` elements at `offset` in a buffer of `extent`.
template <int Rank> struct buffer_box {
  static constexpr sycl::access::address_space space = sycl::access::address_space::global_space;
  static constexpr bool is_dense = Rank == 1;

  const sycl::range<Rank>& pitches() const noexcept { return extent; }

  access_request request(const shared_state& buffer, std::size_t element_size, sycl::access_mode mode) const {
    return {buffer.get(), to_extents3(extent, 1), to_extents3(range, 1), to_extents3(offset, 0), element_size, mode,
            no_init};
  }

  sycl::range<Rank> extent, range;
  sycl::id<Rank> offset;
  bool no_init = false;
};

template <int Rank> struct device_window : buffer_box<Rank> {
  device_window() = default;
  device_window(const buffer_box<Rank>& box, const shared_state& buffer, std::size_t element_size,
                sycl::access_mode mode, sycl::target target, sycl::handler* group)
      : buffer_box<Rank>(box), is_placeholder(group == nullptr) {
    const device_grant grant = request_device_access(box.request(buffer, element_size, mode), target, group);
    handle = accessor_handle(grant.record);
    address = grant.token;
    serial = grant.identity;
  }

  /// The offset is already in the address, so indexing never adds it.
  void* first() const noexcept {
    if (SPOKE_ON_DEVICE()) return address;
    return handle.get() ? handle.get()->host_first : nullptr;
  }
  std::size_t identity() const noexcept { return serial; }

  bool is_placeholder = false;
  void* address = nullptr;
  std::size_t serial = 0;
  accessor_handle handle;
};

template <int Rank> struct host_window : buffer_box<Rank> {
  host_window() = default;
  host_window(const buffer_box<Rank>& box, const shared_state& buffer, std::size_t element_size, sycl::access_mode mode)
      : buffer_box<Rank>(box) {
    const host_grant grant = request_host_access(box.request(buffer, element_size, mode));
    lock = shared_state(grant.lock);
    address = grant.first;
  }

  void* first() const noexcept { return address; }
  const void* identity() const noexcept { return lock.get(); }

  void* address = nullptr;
  shared_state lock;
};

template <int Rank> struct local_window {
  static constexpr sycl::access::address_space space = sycl::access::address_space::local_space;
  static constexpr bool is_dense = true;
  static constexpr bool no_init = false;

  const sycl::range<Rank>& pitches() const noexcept { return range; }
  void* first() const noexcept {
    if (SPOKE_ON_DEVICE()) return static_cast<char*>(SPOKE_BUILTIN(void*, "local_memory")) + place.offset;
    return nullptr;
  }
  std::size_t identity() const noexcept { return place.identity; }

  sycl::range<Rank> range;
  local_grant place{};
};

} // namespace spoke::detail
