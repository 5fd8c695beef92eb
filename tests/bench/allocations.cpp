// Times launches of a kernel that loads no pointers, with 10 and with 10,000 unrelated allocations alive.
// Prints "allocations workload seconds" for each round.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <vector>

namespace {

constexpr int launches = 2000, rounds = 5;

void time_launches(sycl::queue& queue, int* counters, std::size_t alive) {
  constexpr std::array kinds{sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared};
  std::vector<void*> unrelated(alive);
  for (std::size_t i = 0; i < alive; ++i) unrelated[i] = sycl::malloc(256, queue, kinds[i % kinds.size()]);

  for (int round = 0; round < rounds; ++round)
    for (const bool waits : {false, true}) {
      const auto start = std::chrono::steady_clock::now();
      for (int launch = 0; launch < launches; ++launch) {
        queue.parallel_for(64, [=](sycl::id<1> i) { ++counters[i]; });
        if (waits) queue.wait();
      }
      queue.wait();
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      std::printf("%zu %s %.6f\n", alive, waits ? "launch_and_wait" : "launch_usm", took.count());
    }
  for (void* pointer : unrelated) sycl::free(pointer, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  int* counters = sycl::malloc_shared<int>(64, queue);
  std::fill_n(counters, 64, 0);
  for (const std::size_t alive : {10, 10000}) time_launches(queue, counters, alive);
  const bool is_right = counters[63] == 4 * rounds * launches;
  if (!is_right) std::printf("WRONG: the counter is %d\n", counters[63]);
  sycl::free(counters, queue);
  return is_right ? 0 : 1;
}
