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

  /// Zero at first, and the same for each launch of the kernel. `position` is the launch's in the stream.
  std::uint32_t* record_for(const KernelCode& code, std::uint64_t position);

  /// An error for each record that is set, which is cleared. The stream has come as far as `reached`.
  std::vector<std::exception_ptr> take_errors(std::uint64_t reached);

private:
  struct Record {
    std::uint32_t* word;
    /// The last launch, and how far the stream had come at the last reading, which is slow through the courier.
    std::uint64_t launched_at, read_at;
  };

  std::uint32_t read(std::uint32_t* record);
  void clear(std::uint32_t* record);
  void copy_now(void* to, const void* from);

  const Device& device_;
  std::mutex mutex_;
  /// Reaches the records of a device whose memory the host cannot, without waiting behind its kernels.
  std::optional<opencl::CommandQueue> courier_;
  std::vector<RawMemory> pages_;
  std::unordered_map<const KernelCode*, Record> records_;
};

} // namespace spoke::core
