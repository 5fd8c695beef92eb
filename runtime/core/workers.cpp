// Threads for host tasks and for watching devices.
#include "runtime/core/workers.hpp"

#include <system_error>
#include <thread>

namespace spoke::core {

void Workers::run(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  job_came_.notify_one();
  if (jobs_.size() <= idle_ || threads_ == most_threads_) return;
  try {
    std::thread([this] { work(); }).detach();
    ++threads_;
    ++idle_;
  } catch (const std::system_error&) {
    // Any thread that there is will get to the job.
    if (threads_ == 0) throw;
  }
}

void Workers::work() {
  std::unique_lock lock(mutex_);
  while (job_came_.wait_for(lock, std::chrono::seconds(5), [&] { return !jobs_.empty(); })) {
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    --idle_;
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
    ++idle_;
  }
  --idle_;
  --threads_;
}

} // namespace spoke::core
