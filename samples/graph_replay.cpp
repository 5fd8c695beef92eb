// Records a step of several small launches once, and replays it, which spares the host most of the work of submitting.
#include "sample.hpp"

#include <spoke/recording.hpp>

int main() {
  constexpr std::size_t n = 256;
  const std::size_t steps = problem_size(1000, 5);
  int *ring = shared_array<int>(n, [](std::size_t i) { return i; }), *spare = shared_array<int>(n);

  // Each step turns the ring by two places, and adds one.
  const auto submit_step = [&] {
    queue.parallel_for(n, [=](std::size_t i) { spare[i] = ring[(i + 1) % n]; });
    queue.parallel_for(n, [=](std::size_t i) { ring[i] = spare[(i + 1) % n] + 1; });
  };
  const double submitted = seconds_for([&] {
    for (std::size_t step = 0; step < steps; ++step) submit_step();
  });
  const spoke::recording recorded(queue, submit_step);
  const double replayed = seconds_for([&] {
    for (std::size_t step = 0; step < steps; ++step) recorded.replay();
  });

  bool is_right = true;
  for (std::size_t i = 0, all = 4 * steps; i < n; ++i) is_right &= ring[i] == int((i + 2 * all) % n + all);
  std::printf("submitted anew: %.4g microseconds a step\n", 1e6 * submitted / steps);
  return report("graph replay", 1e6 * replayed / steps, "microseconds a step", is_right);
}
