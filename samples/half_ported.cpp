// Springs, half-way from CUDA to SYCL: one kernel is still PTX, and the other a lambda, on the same queue and memory.
#include "sample.hpp"

#include <spoke/module.hpp>

#include <filesystem>

int main() {
  const auto beside_program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("half_ported.ptx");
  const spoke::kernel accelerate = spoke::module::from_file(queue, beside_program).get_kernel("accelerate");

  constexpr int steps = 50;
  constexpr float step = 0.01F;
  const std::size_t n = problem_size(1 << 18, 256);
  float *position = shared_array<float>(n, noise), *velocity = shared_array<float>(n);

  const double seconds = seconds_for([&] {
    for (int turn = 0; turn < steps; ++turn) {
      // Once: accelerate<<<n / 256, 256>>>(velocity, position, step, n);
      accelerate.launch(queue, sycl::nd_range<1>(n, 256), velocity, position, step, int(n));
      queue.parallel_for(n, [=](sycl::id<1> i) { position[i] += step * velocity[i]; });
    }
  });

  // Both runs together take one unit of time. This scheme's positions are half a step ahead.
  bool is_right = true;
  for (std::size_t i = 0; i < n; ++i) is_right &= std::abs(position[i] - noise(i) * std::cos(1 + step / 2)) < 1e-3F;
  return report("half-ported", 1e-6 * n * steps / seconds, "million updates/s", is_right);
}
