// One worker, which an exit can stop between two jobs.
#include "runtime/core/tuning/background.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/workers.hpp"

#include <atomic>
#include <utility>
#include <vector>

namespace spoke::core {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds short_program{5}, time_at_exit{1};

struct Background {
  void start(std::function<void()> job) {
    ++jobs;
    worker.run([this, job = std::move(job)] {
      const std::lock_guard lock(running);
      if (!is_stopped) job();
      --jobs;
    });
  }

  std::vector<std::function<void()>> take_waiting() {
    const std::lock_guard lock(mutex);
    has_waiting = false;
    return std::exchange(waiting, {});
  }

  const Clock::time_point patience_ends = Clock::now() + short_program;
  Workers worker{1};
  std::mutex running, mutex;
  std::atomic<bool> is_stopped{false}, has_waiting{false};
  std::atomic<std::size_t> jobs{0};
  std::vector<std::function<void()>> waiting;
};

} // namespace

void build_in_background(std::function<void()> job, bool can_wait) {
  auto& background = immortal<Background>();
  if (!can_wait) return background.start(std::move(job));
  const std::lock_guard lock(background.mutex);
  background.waiting.push_back(std::move(job));
  background.has_waiting = true;
}

bool is_building() {
  auto& background = immortal<Background>();
  if (background.has_waiting && Clock::now() > background.patience_ends)
    for (auto& job : background.take_waiting()) background.start(std::move(job));
  return background.jobs != 0;
}

void stop_building() {
  auto& background = immortal<Background>();
  background.is_stopped = true;
  const std::lock_guard lock(background.running);
}

void build_at_exit() {
  const Clock::time_point deadline = Clock::now() + time_at_exit;
  for (const auto& job : immortal<Background>().take_waiting())
    if (Clock::now() < deadline) job();
}

} // namespace spoke::core
