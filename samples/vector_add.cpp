// The smallest kernel: one work-item for each element. Its speed is that of the memory.
#include "sample.hpp"

int main() {
  const std::size_t n = problem_size(1 << 22, 1000);
  const float* a = shared_array<float>(n, noise);
  const float* b = shared_array<float>(n, [](std::size_t i) { return i % 100; });
  float* sum = shared_array<float>(n);

  const double seconds = seconds_for([&] { queue.parallel_for(n, [=](sycl::id<1> i) { sum[i] = a[i] + b[i]; }); });

  bool is_right = true;
  for (std::size_t i = 0; i < n; ++i) is_right &= sum[i] == a[i] + b[i];
  return report("vector add", 3e-9 * sizeof(float) * n / seconds, "GB/s", is_right);
}
