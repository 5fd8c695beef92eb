// What an event is inside the runtime.
#pragma once

#include "runtime/core/event.hpp"
#include "runtime/core/loss.hpp"
#include "runtime/opencl/command_queue.hpp"

#include <atomic>
#include <vector>

namespace spoke::core {

class Device;
class Queue;
class Stream;

/// For some streams, a position that each has reached.
using Positions = std::vector<std::pair<Stream*, std::uint64_t>>;

struct Event {
  /// Device work goes from `held` to `issued` and stays there, since its stream knows how far the device has come.
  /// Host work goes from `held` through `running` to `done`.
  enum class Stage : std::uint32_t { held, running, issued, done };

  std::atomic<Stage> stage{Stage::held};
  /// Null for the runtime's own work.
  std::weak_ptr<Queue> queue;
  /// That of its queue, which may be gone.
  Device* device = nullptr;
  bool profiled = false;
  /// It stands for a submission that was only recorded.
  bool is_recorded = false;
  /// Only for a copy of a buffer's bytes that the runtime added. Its failure goes here, and not to a queue.
  std::shared_ptr<Loss> loss;
  /// `started` and `ended` are only for work that the host times.
  Times times;

  // Set when it is issued.
  Stream* stream = nullptr;
  std::uint64_t position = 0;
  /// What its completion shows of other streams. Only kept where memory migrates, and may be null.
  std::shared_ptr<const Positions> follows;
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

/// Throws ErrorKind::invalid if it `is_recorded`.
void refuse_recorded(const Event& event);

// wait() and status() for the runtime's own use: they bring no memory back to the host, and never throw.
void await(Event& event);
Status poll(Event& event);

} // namespace spoke::core
