// What the copies of a sycl::queue share.
#pragma once

#include "runtime/core/queue.hpp"
#include "runtime/sycl/shared_object.hpp"

#include <sycl/queue.hpp>

namespace spoke::detail {

struct QueueState final : shared_object {
  QueueState(sycl::context owner, core::Device& device, const sycl::async_handler& on_errors, sycl::property_list given,
             _cl_command_queue* adopted = nullptr);
  /// Reports the asynchronous errors that nobody asked for, so that none passes in silence.
  ~QueueState() override;

  sycl::context context;
  sycl::property_list properties;
  std::shared_ptr<core::Queue> core;
};

inline QueueState& state_of(const sycl::queue& queue) { return live_state<QueueState>(internals::state(queue)); }

} // namespace spoke::detail
