// A sequence of commands that is checked once and then run any number of times, at less cost for each.
#pragma once

#include <sycl/queue.hpp>

#include <functional>
#include <vector>

namespace spoke {

/// Copies share it.
class SPOKE_API recording {
public:
  /// Records what `submit` submits to the queue from this thread. None of it runs, so waiting for it throws
  /// errc::invalid. Captures are copied now; memory is read at each replay, and must stay allocated until the last.
  recording(const sycl::queue& queue, const std::function<void()>& submit);

  /// Runs the commands one after another, after all that was submitted to the queue before.
  /// Throws errc::invalid if one of their buffers has been destroyed.
  sycl::event replay(const std::vector<sycl::event>& after = {}) const;

private:
  detail::shared_state state_;
};

} // namespace spoke
