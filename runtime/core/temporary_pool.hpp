// Short-lived device memory for the commands of one stream.
#pragma once

#include "runtime/core/command.hpp"
#include "runtime/core/raw_memory.hpp"

#include <map>
#include <mutex>

namespace spoke::core {

/// A block can be lent again as soon as its commands are in the stream, since later ones run after them.
/// Thread safe. It must outlive its leases.
class TemporaryPool {
public:
  explicit TemporaryPool(const Device& device) : device_(device) {}

  Temporary take(std::size_t bytes);

  /// Frees the blocks that are not lent. The stream must be idle.
  void clear();
  /// Of the block that starts there; zero if none does.
  std::size_t size_of(const void* address);

private:
  const Device& device_;
  std::mutex mutex_;
  /// By the base-2 logarithm of their size.
  std::array<std::vector<RawMemory>, 64> spare_;
  std::map<const void*, std::size_t> sizes_;
};

} // namespace spoke::core
