// An in-order driver queue that only ever holds work which the device can finish by itself.
//
// Work is numbered as it is issued, so an event needs nothing from the driver until someone asks about it. Whatever
// waits for the host stays in the graph, so finishing a stream never waits for a host task.
// A launch that is likely to be fused with the next counts as issued, but is held until that comes, someone asks about
// it, or a moment has passed.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/core/event_state.hpp"
#include "runtime/core/temporary_pool.hpp"
#include "runtime/core/traps.hpp"
#include "runtime/core/tuning/sequencer.hpp"
#include "runtime/core/tuning/stopwatch.hpp"

namespace spoke::core {

/// Never destroyed, so that events can outlive their queue. Thread safe.
class Stream {
public:
  /// For one queue at a time; it may be one that an earlier queue gave back.
  static Stream& lease(Device& device, bool profiling);
  void give_back();
  /// Over a queue that the program made itself; the same for each call, and never given back.
  static Stream& adopt(Device& device, bool profiling, _cl_command_queue* handle);
  /// For the runtime's own transfers.
  static Stream& of_runtime(Device& device);
  /// The last event of each stream that is not known to have finished.
  static std::vector<EventPtr> unfinished_tails();

  Device& device() const { return device_; }
  TemporaryPool& temporaries() { return temporaries_; }
  Traps& traps() { return traps_; }
  bool shares_context_with(const Stream& other) const;

  /// Runs the batch after `others`, which were issued to streams of the same context.
  /// The event counts as issued even if this throws.
  void issue(Batch& batch, const EventPtr& event, std::span<const EventPtr> others = {});
  /// These are for the steps that issue() calls.
  opencl::CommandQueue& driver() { return driver_; }
  Stopwatch& stopwatch() { return stopwatch_; }
  bool may_hold() const { return may_hold_; }
  std::uint64_t current_position() const { return issued_ + 1; }
  void keep_for_current(std::shared_ptr<const void> object);
  /// Its memory goes back to the pool with the lease, which is safe once the command that reads it is in the stream.
  Temporary upload(std::span<const std::byte> bytes);

  /// Off for a new lease. While it is off, the driver's queue has all that was issued, each launch by itself.
  void allow_holding(bool is_allowed);

  /// For a thread that is about to submit and holds no lock. It pauses if the device is thousands of commands behind,
  /// as the driver's backlog would otherwise grow without limit.
  void keep_pace();

  /// The last event issued; null if there is none.
  EventPtr tail();
  bool is_known_idle() const { return has_reached(issued_); }
  bool has_reached(std::uint64_t position) const { return reached_.load(std::memory_order_acquire) >= position; }

  // For events issued to this stream. A failure of the driver is recorded, and the work then counts as complete.
  void wait(Event& event);
  /// May wait for later work too.
  void wait_until(std::uint64_t position);
  Status poll(Event& event);
  /// Makes sure that waiting for the event will not also wait for work issued from now on.
  void pin(Event& event);
  /// The event is complete.
  Times times(Event& event);

  /// The driver's failures and the kernels' traps since the last call.
  std::vector<std::exception_ptr> take_errors();

private:
  static Stream& create(Device& device, bool profiling, _cl_command_queue* adopted);
  Stream(Device& device, bool profiling, _cl_command_queue* adopted);
  _cl_event* driver_event(Event& event);
  bool should_record(const Batch& batch);
  void enqueue(const Batch& batch, std::span<_cl_event* const> others);
  void enqueue_steps(const Batch& batch, bool may_time);
  void enqueue_replay(const Batch& batch);
  void fill_command_buffer(const Batch& batch);
  void enqueue_timed_nothing();
  bool try_to_hold(const Batch& batch, const EventPtr& event, bool waits_for_others);
  bool is_held_event_kept() const;
  void release_held(const char* reason);
  void settle_held(const opencl::Event& recorded, const std::exception_ptr& failure);
  void release_held_when_idle();
  void follow(std::span<const EventPtr> others);
  void reach(std::uint64_t position);
  void reach(const Event& event);
  void fail(Event& event);

  Device& device_;
  const bool profiling_, always_record_, migrates_;
  /// The driver has no clock, so each batch is waited for as it is issued.
  const bool times_on_host_;
  /// Added to the device's times to get the host's.
  std::uint64_t clock_offset_ = 0;
  TemporaryPool temporaries_;
  Traps traps_;
  std::atomic<std::uint64_t> reached_{0};

  std::mutex mutex_;
  opencl::CommandQueue driver_;
  std::atomic<std::uint64_t> issued_{0};
  EventPtr tail_;
  std::shared_ptr<const Positions> follows_;
  bool tail_was_awaited_ = false;
  std::vector<std::shared_ptr<const void>> kept_;
  std::vector<std::exception_ptr> failures_;
  opencl::Event pace_marker_;
  std::atomic<std::uint64_t> paced_at_{0};

  Sequencer sequencer_;
  Stopwatch stopwatch_;
  bool may_hold_ = false;
  /// Those of the launches that the sequencer holds.
  std::vector<EventPtr> held_events_;
  std::vector<Stake> held_stakes_;
  /// Whether a thread sees to it that they start.
  bool is_watched_ = false;
};

} // namespace spoke::core
