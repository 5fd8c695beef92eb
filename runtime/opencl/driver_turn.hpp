// Keeps calls apart for a driver that is not thread safe.
#pragma once

#include <atomic>
#include <mutex>

namespace spoke::opencl {

/// Held during each call that builds, allocates, enqueues, waits or releases. It is the innermost lock, and does
/// nothing until such a driver is opened.
class DriverTurn {
public:
  DriverTurn() {
    if (needed_.load(std::memory_order_relaxed)) [[unlikely]]
      lock_ = std::unique_lock(mutex_);
  }

  static void require() { needed_ = true; }

private:
  static inline std::atomic<bool> needed_{false};
  static inline std::recursive_mutex mutex_;
  std::unique_lock<std::recursive_mutex> lock_;
};

} // namespace spoke::opencl
