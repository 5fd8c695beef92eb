// Remembers that a failure of the driver has cost a buffer its contents, so that nothing goes on to use them.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>

namespace spoke::core {

/// Thread safe.
class Loss {
public:
  /// Keeps the first cause.
  void record(const std::exception_ptr& cause);
  bool has_happened() const { return happened_.load(std::memory_order_acquire); }
  /// Throws, naming the cause, if it has happened.
  void check() const;

private:
  std::once_flag first_;
  std::exception_ptr error_;
  std::atomic<bool> happened_{false};
};

} // namespace spoke::core
