// What a stream remembers of a batch that it is given again and again. The stream's lock guards it.
#pragma once

#include "runtime/opencl/command_buffer.hpp"

namespace spoke::core {

struct ReplayState {
  /// Whether the tuner had nothing left to try in the last replay.
  bool is_settled = false;
  /// The batch, or the driver, allows no command buffer.
  bool is_unfit = false;
  /// The launches as they were enqueued once the tuner had settled.
  std::optional<opencl::CommandBuffer> buffer;
};

} // namespace spoke::core
