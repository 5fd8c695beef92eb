// Stores matrices in 16 bits and adds their products up in float. half keeps more digits, and bfloat16 a float's range.
#include "sample.hpp"

#include <spoke/blas.hpp>

template <class Stored> int multiply(const char* name, double tolerance) {
  using spoke::blas::row_major;
  const std::size_t n = problem_size(384, 20);
  const Stored *a = shared_array<Stored>(n * n, noise),
               *b = shared_array<Stored>(n * n, [](std::size_t i) { return noise(~i); });
  float* c = shared_array<float>(n * n);

  const double seconds =
      seconds_for([&] { spoke::blas::gemm(queue, 1, row_major(a, n, n), row_major(b, n, n), 0, row_major(c, n, n)); });

  // Against the numbers before they were rounded.
  double error = 0, size = 0;
  for (std::size_t i = 0; i < n * n; i += 37) {
    double wanted = 0;
    for (std::size_t k = 0; k < n; ++k) wanted += double{noise(i / n * n + k)} * noise(~(k * n + i % n));
    error += std::pow(c[i] - wanted, 2);
    size += wanted * wanted;
  }
  std::printf("%s has a relative error of %.1e\n", name, std::sqrt(error / size));
  return report(name, 2e-9 * n * n * n / seconds, "GFLOP/s", std::sqrt(error / size) < tolerance);
}

int main() { return multiply<sycl::half>("half", 1e-3) | multiply<spoke::bfloat16>("bfloat16", 1e-2); }
