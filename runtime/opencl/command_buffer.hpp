// Launches that the driver records once and runs many times: cl_khr_command_buffer.
#pragma once

#include "runtime/opencl/handles.hpp"

#include <array>
#include <cstdint>
#include <optional>

struct _cl_command_buffer_khr;

namespace spoke::opencl {

class Device;

/// CommandQueue fills and runs it. Not thread safe.
class CommandBuffer {
public:
  static bool is_offered(const Device& device);

  CommandBuffer(Device& device, _cl_command_queue* queue);
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;
  ~CommandBuffer();

  /// With the arguments that the kernel has now. It runs after those added before.
  void add_launch(_cl_kernel* kernel, unsigned dimensions, const std::size_t* offset, const std::size_t* global,
                  const std::size_t* local);
  void finalise();
  /// False, with nothing enqueued, if the driver refuses, as some do while the last run is still under way.
  bool enqueue(_cl_event** event);

private:
  struct Functions;

  std::unique_ptr<const Functions> functions_;
  _cl_command_buffer_khr* handle_ = nullptr;
  std::optional<std::uint32_t> last_point_;
};

} // namespace spoke::opencl
