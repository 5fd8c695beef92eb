// SYCL kernels behind a C function, which src/bin/sycl_kernels.rs calls.
#include <spoke/spoke.h>
#include <sycl/sycl.hpp>

/// Sets out[i] to the mean of in[i] and its neighbours. No exception may reach Rust, so it returns whether it
/// succeeded.
extern "C" bool smooth(spoke_queue* queue, const float* in, float* out, std::size_t n) noexcept try {
  spoke::queue_of(queue).parallel_for(
      n, [=](std::size_t i) { out[i] = (in[(i + n - 1) % n] + in[i] + in[(i + 1) % n]) / 3; });
  return true;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return false;
}
