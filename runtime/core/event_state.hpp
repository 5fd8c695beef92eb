// What an event is inside the runtime.
#pragma once

#include "runtime/core/event.hpp"
#include "runtime/opencl/command_queue.hpp"

#include <atomic>
#include <exception>
#include <vector>

namespace spoke::core {

class Queue;
class Stream;

struct Event {
  /// Device work goes from `held` to `issued` and stays there, since its stream knows how far the device has come.
  /// Host work goes from `held` through `running` to `done`.
  enum class Stage : std::uint32_t { held, running, issued, done };

  std::atomic<Stage> stage{Stage::held};
  /// Null for the runtime's own work.
  std::weak_ptr<Queue> queue;
  bool profiled = false;
  /// A copy of a buffer's bytes that the runtime added.
  bool is_transfer = false;
  /// `started` and `ended` are only for host work.
  Times times;
  /// Why the driver refused it. Set before it is issued or done.
  std::exception_ptr failure;

  // Set when it is issued.
  Stream* stream = nullptr;
  std::uint64_t position = 0;
  /// Null until someone needs it, then set once. Guarded by the stream.
  opencl::CommandQueue::Recording driver_events;

  /// For a host access or a running host task, the thread that has it; else zero. Guarded by the graph.
  std::uint64_t holder = 0;

  bool is_issued() const { return stage.load(std::memory_order_acquire) == Stage::issued; }
  /// By what is known already, without asking the driver.
  bool is_complete() const;
  /// Whether work issued to `next` from now on comes after it anyway.
  bool precedes(const Stream* next) const { return (is_issued() && stream == next) || is_complete(); }

  void advance(Stage next) {
    stage.store(next, std::memory_order_release);
    stage.notify_all();
  }
};

} // namespace spoke::core
