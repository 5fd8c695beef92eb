// The words in which a stream's kernels report the traps that they reached.
#pragma once

#include "runtime/core/raw_memory.hpp"
#include "runtime/opencl/command_queue.hpp"

#include <exception>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace spoke::core {

class KernelCode;

/// Thread safe.
class Traps {
public:
  explicit Traps(const Device& device) : device_(device) {}

  /// Zero at first, and the same for each launch of the kernel.
  std::uint32_t* record_for(const KernelCode& code);

  /// An error for each record that is set, which is cleared.
  std::vector<std::exception_ptr> take_errors();

private:
  std::uint32_t read(std::uint32_t* record);
  void clear(std::uint32_t* record);
  void copy_now(void* to, const void* from);

  const Device& device_;
  std::mutex mutex_;
  /// Reaches the records of a device whose memory the host cannot, without waiting behind its kernels.
  std::optional<opencl::CommandQueue> courier_;
  std::vector<RawMemory> pages_;
  std::unordered_map<const KernelCode*, std::uint32_t*> records_;
};

} // namespace spoke::core
