// Abuses the runtime from many threads, or by exiting in the middle. It checks its own results.
// usage: stress threads|return|exit-in-thread|exit-in-bystander|exit-in-task
#include "increments.hpp"

#include <thread>

namespace {

using namespace spoke::test;

void add_by_accessor(sycl::buffer<int>& buffer) {
  const sycl::host_accessor values(buffer);
  for (int& value : values) ++value;
}

/// A chain on memory of the thread's own, which ends in a reduction.
void run_chain(sycl::queue& queue, int seed) {
  int* values = sycl::malloc_device<int>(n, queue);
  int* sum = sycl::malloc_device<int>(1, queue);
  sycl::event last = queue.fill(values, seed, n);
  for (int step = 0; step < 3; ++step) last = queue.parallel_for(n, last, [=](sycl::id<1> i) { values[i] += step; });
  const auto total = sycl::reduction(sum, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
  last = queue.parallel_for(sycl::range(n), last, total, [=](sycl::id<1> i, auto& partial) { partial += values[i]; });
  int result = 0;
  queue.copy(sum, &result, 1, last).wait_and_throw();
  require(result == static_cast<int>(n) * (seed + 3), "a chain's sum");
  sycl::free(values, queue);
  sycl::free(sum, queue);
}

void run_threads() {
  constexpr int threads = 16, turns = 60;
  sycl::queue unordered, ordered(sycl::property::queue::in_order{});
  std::vector<int> counts(n);
  {
    sycl::buffer shared(counts);
    const auto work = [&](int thread) {
      sycl::queue own(
          sycl::property_list{sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()});
      std::vector<int> zeros(n);
      sycl::buffer mine(zeros);
      for (int turn = 0; turn < turns; ++turn) {
        sycl::queue& queue = (thread + turn) % 3 == 0 ? own : (thread + turn) % 3 == 1 ? ordered : unordered;
        turn % 5 == 4   ? add_by_accessor(shared)
        : turn % 5 == 2 ? add_by_task(queue, shared)
                        : add_by_kernel(queue, shared);
        turn % 2 == 0 ? add_by_kernel(queue, mine) : add_by_task(queue, mine);
        if (turn % 4 == 0) run_chain(queue, thread);
        if (turn % 20 == 19) queue.wait_and_throw();
      }
      require(sycl::host_accessor(mine)[n - 1] == turns, "a thread's own buffer");
    };
    std::vector<std::thread> running;
    running.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) running.emplace_back(work, thread);
    for (std::thread& thread : running) thread.join();
  }
  for (const int count : counts) require(count == threads * turns, "the shared buffer");
}

/// The queue and the memory are never let go of.
sycl::queue& start_work() {
  static auto* const queue = new sycl::queue(sycl::property::queue::in_order{});
  static auto* const buffer = new sycl::buffer<int>(n);
  static float* const values = sycl::malloc_device<float>(1 << 20, *queue);
  for (int turn = 0; turn < 20; ++turn) {
    queue->parallel_for(1 << 20, [data = values](sycl::id<1> i) { data[i] = sycl::sqrt(static_cast<float>(i)); });
    turn % 5 == 0 ? add_by_task(*queue, *buffer) : add_by_kernel(*queue, *buffer);
  }
  return *queue;
}

} // namespace

// The drivers are not instrumented, so the order among their own threads cannot be seen.
extern "C" const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1:halt_on_error=1:atexit_sleep_ms=0";
}

int main(int count, char** arguments) {
  const std::string part = count == 2 ? arguments[1] : "";
  if (part == "threads")
    run_threads();
  else if (part == "return")
    start_work();
  else if (part == "exit-in-thread")
    std::thread([] {
      start_work();
      std::exit(0);
    }).join();
  else if (part == "exit-in-bystander")
    std::thread([](const sycl::queue&) { std::exit(0); }, start_work()).join();
  else if (part == "exit-in-task")
    start_work().submit([](sycl::handler& group) { group.host_task([] { std::exit(0); }); }).wait();
  else
    return 2;
  return part.starts_with("exit") ? 1 : 0;
}
