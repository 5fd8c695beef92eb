// Streams data through the device in chunks. Events say all that must wait, so the next chunk's copy runs beside a
// kernel.
#include "sample.hpp"

float polish(float x) {
  for (int turn = 0; turn < 32; ++turn) x = x * 0.5F + 1;
  return x;
}

int main() {
  constexpr std::size_t chunks = 8;
  const std::size_t chunk = problem_size(1 << 19, 100), n = chunks * chunk;
  std::vector<float> in(n), out(n);
  for (std::size_t i = 0; i < n; ++i) in[i] = 1e9F * noise(i);
  float* staged = sycl::malloc_device<float>(n, queue);

  const auto stream_through = [&](sycl::queue& lanes) {
    for (std::size_t first = 0; first < n; first += chunk) {
      float* part = staged + first;
      const sycl::event arrived = lanes.copy(&in[first], part, chunk);
      const sycl::event computed =
          lanes.parallel_for(chunk, arrived, [=](sycl::id<1> i) { part[i] = polish(part[i]); });
      lanes.copy(part, &out[first], chunk, computed);
    }
    lanes.wait_and_throw();
  };
  sycl::queue out_of_order(queue.get_device());
  const double in_turn = seconds_for([&] { stream_through(queue); });
  std::fill(out.begin(), out.end(), 0);
  const double overlapped = seconds_for([&] { stream_through(out_of_order); });
  sycl::free(staged, queue);

  bool is_right = true;
  for (std::size_t i = 0; i < n; ++i) is_right &= out[i] == polish(in[i]);
  std::printf("one after another: %.4g GB/s\n", 2e-9 * sizeof(float) * n / in_turn);
  return report("overlapped copies", 2e-9 * sizeof(float) * n / overlapped, "GB/s", is_right);
}
