// Threads for host tasks and for watching devices. There are none until a job comes, and idle ones end.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace spoke::core {

/// Must never be destroyed.
class Workers {
public:
  explicit Workers(std::size_t most_threads) : most_threads_(most_threads) {}

  /// Jobs may block, so up to the limit each gets a thread at once. They must not throw.
  void run(std::function<void()> job);

private:
  void work();

  const std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable job_came_;
  std::deque<std::function<void()>> jobs_;
  std::size_t threads_ = 0, idle_ = 0;
};

} // namespace spoke::core
