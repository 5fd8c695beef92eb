// Lets a process exit with work in flight.
#include "runtime/core/shutdown.hpp"

#include "runtime/core/device_times.hpp"
#include "runtime/core/graph.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/tuning/site.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

// Null unless the program has LeakSanitizer.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __lsan_do_leak_check();

namespace spoke::core {
namespace {

using Clock = std::chrono::steady_clock;

/// A forked child has none of the threads that would do the work.
std::atomic<pid_t> process_with_work{0};
/// The graph's progress when it was last given up on, so that nobody waits for it twice.
std::atomic<std::uint64_t> stalled_at{UINT64_MAX};

std::atomic<bool> exits_on_other_thread{false};

void finish_streams() {
  for (const EventPtr& tail : Stream::unfinished_tails()) tail->stream->wait(*tail);
}

void finish_work() {
  if (process_with_work != getpid()) return;
  std::uint64_t progress = Graph().progress();
  for (auto last_progress = Clock::now();; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    finish_streams();
    const Graph graph;
    if (graph.unfinished_work().empty() || graph.progress() == stalled_at) return;
    if (graph.progress() != progress) last_progress = Clock::now();
    progress = graph.progress();
    if (Clock::now() - last_progress > std::chrono::seconds(1)) stalled_at = progress;
  }
}

/// A driver's compiler can be used only before any static object has been destroyed.
void finish_tuning(bool may_build) {
  if (process_with_work == getpid() && !opencl::drivers_abandoned()) Site::finish_all(may_build);
}

/// PoCL 3.1's static destructors let go of memory without freeing it, which would fail every sanitized program.
void check_leaks_before_drivers_end() {
  if (__lsan_do_leak_check == nullptr) return;
  std::fflush(nullptr);
  __lsan_do_leak_check();
}

void shut_down() {
  if (process_with_work == getpid()) {
    finish_work();
    exits_on_other_thread = gettid() != getpid();
    Graph().abandon();
    finish_streams();
    trace_finished_commands();
    finish_tuning(false);
  }
  check_leaks_before_drivers_end();
  opencl::abandon_drivers();
}

/// A driver that compiles on its own threads makes static objects long after atexit() was called here, and those are
/// destroyed first. Only the exiting thread's thread-local objects go earlier still.
struct EarlyFinish {
  ~EarlyFinish() {
    finish_work();
    finish_tuning(true);
  }
};

void finish_early_on_main_thread() {
  if (gettid() != getpid()) return;
  thread_local const EarlyFinish early;
}

[[gnu::constructor]] void on_load() { finish_early_on_main_thread(); }

} // namespace

void shut_down_with_main_thread() {
  struct EarlyShutDown {
    ~EarlyShutDown() { shut_down(); }
  };
  if (gettid() != getpid()) return;
  thread_local const EarlyShutDown early;
}

void finish_work_first_at_exit() {
  // The C library keeps a few bytes for each, for good.
  static std::atomic<int> left{10'000};
  if (left > 0 && left.fetch_sub(1) > 0)
    std::atexit([] {
      finish_work();
      finish_tuning(false);
    });
}

void finish_work_if_thread_exits() {
  /// It cannot tell exit() from the thread's plain end, where it must not wait.
  struct Guard {
    ~Guard() {
      if (gettid() != getpid()) finish_work_first_at_exit();
    }
  };
  thread_local const Guard guard;
}

void stop_main_thread_if_exiting() {
  while (exits_on_other_thread.load(std::memory_order_relaxed) && gettid() == getpid()) pause();
}

void finish_work_at_exit() {
  if (process_with_work.exchange(getpid()) == 0) std::atexit(shut_down);
}

} // namespace spoke::core
