// What the copies of a sycl::queue share.
#pragma once

#include "runtime/core/queue.hpp"
#include "runtime/sycl/shared_object.hpp"

#include <sycl/queue.hpp>

namespace spoke::detail {

struct QueueState final : shared_object {
  QueueState(sycl::context owner, core::Device& device, const sycl::async_handler& on_errors, sycl::property_list given,
             _cl_command_queue* adopted = nullptr);
  QueueState(sycl::context owner, std::shared_ptr<core::Queue> existing)
      : context(std::move(owner)), core(std::move(existing)) {}
  /// Reports the asynchronous errors that nobody asked for, so that none passes in silence.
  ~QueueState() override;

  sycl::context context;
  sycl::property_list properties;
  std::shared_ptr<core::Queue> core;
};

/// A SYCL face for a queue of another API.
SPOKE_API sycl::queue queue_over(std::shared_ptr<core::Queue> existing);

inline QueueState& state_of(const sycl::queue& queue) { return live_state<QueueState>(internals::state(queue)); }

} // namespace spoke::detail
