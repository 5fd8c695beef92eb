// One worker, which an exit can stop between two jobs.
#include "runtime/core/tuning/background.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/workers.hpp"

#include <atomic>

namespace spoke::core {
namespace {

struct Background {
  Workers worker{1};
  std::mutex running;
  std::atomic<bool> is_stopped{false};
  std::atomic<std::size_t> jobs{0};
};

} // namespace

void build_in_background(std::function<void()> job) {
  auto& background = immortal<Background>();
  ++background.jobs;
  background.worker.run([&background, job = std::move(job)] {
    const std::lock_guard lock(background.running);
    if (!background.is_stopped) job();
    --background.jobs;
  });
}

bool is_building() { return immortal<Background>().jobs != 0; }

void stop_building() {
  auto& background = immortal<Background>();
  background.is_stopped = true;
  const std::lock_guard lock(background.running);
}

} // namespace spoke::core
