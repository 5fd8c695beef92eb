// A matrix product that loads each tile once for a whole work-group, beside the library's, which also tiles its
// registers.
#include "sample.hpp"

#include <spoke/blas.hpp>

int main() {
  constexpr std::size_t side = 16;
  const std::size_t n = problem_size(512, 32);
  const float *a = shared_array<float>(n * n, noise),
              *b = shared_array<float>(n * n, [](std::size_t i) { return noise(~i); });
  float *ours = shared_array<float>(n * n), *theirs = shared_array<float>(n * n);

  const double by_hand = seconds_for([&] {
    queue.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<float, 2> left({side, side}, handler), right({side, side}, handler);
      handler.parallel_for(sycl::nd_range<2>({n, n}, {side, side}), [=](sycl::nd_item<2> item) {
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1), row = item.get_global_id(0),
                          column = item.get_global_id(1);
        float sum = 0;
        for (std::size_t start = 0; start < n; start += side) {
          left[y][x] = a[row * n + start + x];
          right[y][x] = b[(start + y) * n + column];
          sycl::group_barrier(item.get_group());
          for (std::size_t k = 0; k < side; ++k) sum += left[y][k] * right[k][x];
          sycl::group_barrier(item.get_group());
        }
        ours[row * n + column] = sum;
      });
    });
  });
  using spoke::blas::row_major;
  const double by_library = seconds_for(
      [&] { spoke::blas::gemm(queue, 1, row_major(a, n, n), row_major(b, n, n), 0, row_major(theirs, n, n)); });

  const auto is_right = [&](const float* c) {
    for (std::size_t i = 0; i < n * n; i += 97) {
      double wanted = 0;
      for (std::size_t k = 0; k < n; ++k) wanted += double{a[i / n * n + k]} * b[k * n + i % n];
      if (!(std::abs(c[i] - wanted) < 1e-3)) return false;
    }
    return true;
  };
  return report("tiled GEMM", 2e-9 * n * n * n / by_hand, "GFLOP/s", is_right(ours)) |
         report("spoke::blas::gemm", 2e-9 * n * n * n / by_library, "GFLOP/s", is_right(theirs));
}
