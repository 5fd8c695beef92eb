// What the copies of an accessor for a command share.
#pragma once

#include "runtime/sycl/box.hpp"
#include "runtime/sycl/buffer_state.hpp"

#include <spoke/detail/accessor_window.hpp>

namespace spoke::detail {

struct AccessorState final : shared_object, accessor_record {
  std::weak_ptr<Storage> storage;
  /// Complete but for its buffer, which is only valid while `storage` is locked.
  core::Requirement requirement;
  Box box;
  std::size_t element_size = 0;
  /// Of its buffer or sub-buffer, within the storage.
  std::size_t buffer_offset = 0, buffer_bytes = 0;
  /// Where its sub-buffer starts, if a kernel may use it; else zero.
  std::size_t device_origin = 0;
};

inline AccessorState& state_of(accessor_record& record) { return static_cast<AccessorState&>(record); }

} // namespace spoke::detail
