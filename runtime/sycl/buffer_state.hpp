// What the copies of a sycl::buffer share, and the storage that its sub-buffers share with it.
#pragma once

#include "runtime/core/buffer.hpp"
#include "runtime/sycl/shared_object.hpp"

#include <spoke/detail/buffer_state.hpp>

#include <memory>

namespace spoke::detail {

/// Where a buffer's final contents go.
struct FinalData {
  bool write_back = true;
  /// Whether set_final_data() was called. Then `writer` is null for "nowhere".
  bool redirected = false;
  std::unique_ptr<final_writer> writer;
};

/// Its destructor is the blocking write-back. So only buffers, host accessors and a group that is being
/// submitted may own it; an accessor for a command, which can live on inside a host task, holds it weakly.
struct Storage {
  Storage(const core::Buffer::Options& options, buffer_origin origin, sycl::property_list given)
      : host_owner(std::move(origin.owner)), core(options),
        borrowed(origin.kind == host_memory::borrowed ? const_cast<void*>(origin.data) : nullptr),
        properties(std::move(given)) {}
  ~Storage();

  /// Not left to the core, which may let go of it later: a user's allocator or deleter need not outlive the buffer.
  std::shared_ptr<const void> host_owner;
  core::Buffer core;
  /// The user's memory, which gets the final contents unless they are redirected; or null.
  void* borrowed;
  sycl::property_list properties;
  FinalData final_data;
};

struct BufferState final : shared_object {
  BufferState(std::shared_ptr<Storage> shared, std::size_t start, std::size_t size, bool is_part)
      : storage(std::move(shared)), offset(start), bytes(size), is_sub_buffer(is_part) {}
  ~BufferState() override;

  std::shared_ptr<Storage> storage;
  std::size_t offset, bytes;
  bool is_sub_buffer;
  /// Only of a sub-buffer.
  FinalData final_data;
};

} // namespace spoke::detail
