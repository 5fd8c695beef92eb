// Times some of a stream's launches on the device, at no cost to the others.
#pragma once

#include "runtime/opencl/command_queue.hpp"

#include <optional>

namespace spoke::core {

struct Lap {
  opencl::Event first, last;

  /// Nothing until the launches have ended. Throws if they failed.
  std::optional<double> seconds() const;
};

/// A GPU's queue that gives times is slower at every command. So unless the stream's does anyway, the launches take a
/// detour through a second one, in order with the stream.
class Stopwatch {
public:
  Stopwatch(opencl::CommandQueue& stream, bool stream_gives_times)
      : stream_(stream), takes_detour_(!stream_gives_times) {}

  /// `launch(i, queue)` must enqueue one command, and is called for each i below `count`.
  Lap time(std::size_t count, const std::function<void(std::size_t, opencl::CommandQueue&)>& launch);

private:
  opencl::CommandQueue& stream_;
  const bool takes_detour_;
  std::optional<opencl::CommandQueue> detour_;
};

} // namespace spoke::core
