// Adds to the trace when each command ran on its device, if SPOKE_PROFILE is set. `spoke profile` reads these entries.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/opencl/command_queue.hpp"

namespace spoke::core {

struct TimedCommand;

/// Covers the commands that the queue gets until it is destroyed.
class DeviceSpan {
public:
  DeviceSpan(opencl::CommandQueue& queue, const LaunchStep& launch);
  DeviceSpan(opencl::CommandQueue& queue, const Device& device, const Copy& copy);
  /// A command that has no event is waited for, and timed by the host.
  DeviceSpan(opencl::CommandQueue& queue, const Device& device, const char* transfer, std::size_t bytes,
             bool has_event);
  DeviceSpan(const DeviceSpan&) = delete;
  DeviceSpan& operator=(const DeviceSpan&) = delete;
  ~DeviceSpan() {
    if (command_ != nullptr) end();
  }

private:
  void begin(TimedCommand command, bool has_event);
  void begin_transfer(const Device& device, const char* name, std::size_t bytes, bool has_event);
  void end() noexcept;

  opencl::CommandQueue& queue_;
  /// Null when not profiling.
  TimedCommand* command_ = nullptr;
};

/// Writes the entries of the commands that have finished.
void trace_finished_commands() noexcept;

} // namespace spoke::core
