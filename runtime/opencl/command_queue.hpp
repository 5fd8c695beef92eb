// An in-order driver queue, and the driver's events.
#pragma once

#include "runtime/opencl/handles.hpp"
#include "runtime/opencl/memory.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <span>

namespace spoke::opencl {

class CommandBuffer;
class Device;
class Kernel;

using Event = Handle<_cl_event>;

enum class Progress : std::uint8_t { queued, running, complete };

/// Both throw if the command failed.
Progress progress_of(_cl_event* event);
void wait_for(_cl_event* event);

/// Nanoseconds on the device's clock.
std::uint64_t start_time(_cl_event* event);
std::uint64_t end_time(_cl_event* event);
std::uint64_t queued_time(_cl_event* event);

/// Whether SPOKE_PROFILE is set, which makes every queue that Spoke creates keep times.
bool times_all_commands();

/// Only finish() and drain() may be called while another thread uses it.
class CommandQueue {
public:
  CommandQueue(Device& device, bool profiling);
  CommandQueue(Device& device, Handle<_cl_command_queue> adopted);
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  /// Waits, since after a failure its commands may still use memory that is about to go.
  ~CommandQueue() { drain(); }

  Device& device() const { return device_; }

  _cl_command_queue* handle() const { return handle_.get(); }

  struct Recording {
    /// Null unless there was more than one command.
    Event first;
    /// Null if there was none.
    Event last;

    void add(Event next);
  };
  /// Commands get an event only between these two calls.
  void start_recording() { recording_ = true; }
  bool has_recorded() const { return recorded_.last != nullptr; }
  Recording stop_recording();
  /// There must be one.
  Event share_last_recorded() const;
  /// A marker that counts as a command, if they are being recorded.
  void record_marker();
  /// Until the next call, commands leave their events here too. Null ends that.
  void witness(Recording* events) { witness_ = events; }
  /// Whether the times of its events can be had and believed.
  bool has_clock() const { return has_clock_; }

  void launch(const Kernel& kernel, unsigned dimensions, const std::array<std::size_t, 3>& global,
              const std::array<std::size_t, 3>& local, const std::array<std::size_t, 3>& offset = {});
  /// Until the next call, launches go into the buffer instead. Null ends that.
  void divert_launches(CommandBuffer* buffer) { diversion_ = buffer; }
  /// See CommandBuffer::enqueue().
  bool run(CommandBuffer& buffer);
  void copy(void* to, const void* from, std::size_t bytes);
  /// With the limits of Memory::fill().
  void fill(void* to, std::span<const std::byte> pattern, std::size_t bytes);
  /// See Memory. These two are never recorded.
  void hand_to_device(void* start, std::size_t bytes) { memory_.hand_to_device(handle_.get(), start, bytes); }
  void hand_to_host(void* start, std::size_t bytes, Contents contents) {
    memory_.hand_to_host(handle_.get(), start, bytes, contents);
  }
  /// Runs on a thread of the driver, and must not throw. It needs Capabilities::native_kernels.
  void call(std::function<void()> function);
  /// Holds later commands back for events of other queues in the same context. Those must have been flushed.
  void wait_for(std::span<_cl_event* const> events);
  /// Completes when all commands so far have.
  Event marker();

  void flush();
  /// Drains the queue before it throws.
  void finish();
  /// Waits for all commands in any way that the driver still allows. A failed wait does not mean that they stopped.
  void drain() noexcept;

private:
  template <class Enqueue> void enqueue(Enqueue enqueue_with_event);
  /// Returns the driver's status.
  int try_finish();

  Device& device_;
  Memory& memory_;
  Handle<_cl_command_queue> handle_;
  bool has_clock_ = false, recording_ = false;
  Recording recorded_;
  Recording* witness_ = nullptr;
  CommandBuffer* diversion_ = nullptr;
};

} // namespace spoke::opencl
