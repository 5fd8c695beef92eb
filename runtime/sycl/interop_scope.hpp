// What stands behind the interop_handle of one running host task.
#pragma once

#include "runtime/core/queue.hpp"
#include "runtime/opencl/handles.hpp"
#include "runtime/sycl/accessor_state.hpp"

namespace spoke::detail {

class InteropScope {
public:
  InteropScope(core::Queue& queue, std::span<const accessor_handle> accessors) : queue_(queue), accessors_(accessors) {}

  core::Queue& queue() const { return queue_; }
  _cl_command_queue* native_queue();
  _cl_mem* native_memory(accessor_record* record);

  /// Waits for what the task left in the native queue, and brings what that wrote to the host.
  void finish();

private:
  struct Lent {
    const AccessorState* accessor;
    opencl::Handle<_cl_mem> buffer;
  };

  core::Queue& queue_;
  std::span<const accessor_handle> accessors_;
  bool uses_queue_ = false;
  std::vector<Lent> lent_;
};

} // namespace spoke::detail
