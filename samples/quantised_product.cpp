// Quantises activations and weights to 8 bits, with a scale for each row, multiplies exactly in integers, and scales
// back.
#include "sample.hpp"

#include <spoke/blas.hpp>

struct Quantised {
  std::int8_t* values;
  float* scales;
};

Quantised quantise(const float* matrix, std::size_t rows, std::size_t width) {
  const Quantised out{shared_array<std::int8_t>(rows * width), shared_array<float>(rows)};
  queue.parallel_for(rows, [=](std::size_t row) {
    float largest = FLT_MIN;
    for (std::size_t i = row * width; i < (row + 1) * width; ++i) largest = sycl::fmax(largest, sycl::fabs(matrix[i]));
    out.scales[row] = largest / 127;
    for (std::size_t i = row * width; i < (row + 1) * width; ++i)
      out.values[i] = static_cast<std::int8_t>(sycl::rint(matrix[i] / largest * 127));
  });
  return out;
}

int main() {
  using spoke::blas::row_major;
  const std::size_t tokens = problem_size(128, 10), inputs = problem_size(768, 24), outputs = problem_size(512, 20);
  const float* x = shared_array<float>(tokens * inputs, noise);
  const float* weights = shared_array<float>(outputs * inputs, [](std::size_t i) { return noise(~i) / 10; });
  const Quantised small_x = quantise(x, tokens, inputs), small_weights = quantise(weights, outputs, inputs);
  auto* sums = shared_array<std::int32_t>(tokens * outputs);
  float* y = shared_array<float>(tokens * outputs);

  const double seconds = seconds_for([&] {
    spoke::blas::gemm(queue, 1, row_major(small_x.values, tokens, inputs),
                      row_major(small_weights.values, outputs, inputs).transposed(), 0,
                      row_major(sums, tokens, outputs));
    queue.parallel_for(sycl::range{tokens, outputs}, [=](sycl::item<2> at) {
      y[at.get_linear_id()] = float(sums[at.get_linear_id()]) * small_x.scales[at[0]] * small_weights.scales[at[1]];
    });
  });

  bool is_right = true;
  for (std::size_t i = 0; i < tokens * outputs; i += 11) {
    double wanted = 0;
    for (std::size_t k = 0; k < inputs; ++k)
      wanted += double{x[i / outputs * inputs + k]} * weights[i % outputs * inputs + k];
    is_right &= std::abs(y[i] - wanted) < 0.04;
  }
  return report("quantised product", 2e-9 * tokens * inputs * outputs / seconds, "billion operations/s", is_right);
}
