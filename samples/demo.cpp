// Computes y = 2x + y on the default device, checks every element, and prints the memory bandwidth reached.
#include <sycl/sycl.hpp>

#include <chrono>
#include <iostream>

int main() try {
  sycl::queue queue{sycl::property::queue::in_order{}};
  // A simulator, such as that of `spoke check`, is thousands of times slower.
  const std::size_t n = queue.get_device().has(sycl::aspect::emulated) ? 1 << 12 : 1 << 24;
  constexpr int rounds = 20;
  std::cout << "Device: " << queue.get_device().get_info<sycl::info::device::name>() << '\n';

  float* x = sycl::malloc_shared<float>(n, queue);
  float* y = sycl::malloc_shared<float>(n, queue);
  if (x == nullptr || y == nullptr) throw std::bad_alloc();
  for (std::size_t i = 0; i < n; ++i) {
    x[i] = float(i % 1000);
    y[i] = 1;
  }

  const auto saxpy = [=](sycl::id<1> i) { y[i] += 2 * x[i]; };

  // The first launch has the driver build the kernel, so it is not timed.
  queue.parallel_for(sycl::range{n}, saxpy).wait();
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < rounds; ++round) queue.parallel_for(sycl::range{n}, saxpy);
  queue.wait();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < n; ++i) wrong += y[i] != 1 + 2 * x[i] * (rounds + 1);
  sycl::free(x, queue);
  sycl::free(y, queue);

  std::cout << "Result: " << n - wrong << " of " << n << " values correct\n";
  std::cout.precision(4);
  std::cout << "Speed:  " << 3e-9 * sizeof(float) * n * rounds / elapsed.count() << " GB/s\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
