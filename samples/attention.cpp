// softmax(Q K^T) V in one kernel, which never stores the scores. A work-item has one query, and keeps the largest score
// so far; when a key brings a larger one, it scales down what it has added up.
#include "sample.hpp"

constexpr std::size_t width = 16, tile = 32;

void attend(const float* q, const float* k, const float* v, float* out, std::size_t tokens) {
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<float> keys(tile * width, handler), values(tile * width, handler);
    handler.parallel_for(sycl::nd_range<1>(tokens, tile), [=](sycl::nd_item<1> item) {
      const std::size_t token = item.get_global_id(0);
      std::array<float, width> query{}, sum{};
#pragma unroll
      for (std::size_t d = 0; d < width; ++d) query[d] = q[token * width + d] / sycl::sqrt(float(width));
      float largest = -INFINITY, total = 0;
      for (std::size_t first = 0; first < tokens; first += tile) {
        for (std::size_t i = item.get_local_id(0); i < tile * width; i += tile) {
          keys[i] = k[first * width + i];
          values[i] = v[first * width + i];
        }
        sycl::group_barrier(item.get_group());
        for (std::size_t key = 0; key < tile; ++key) {
          float score = 0;
#pragma unroll
          for (std::size_t d = 0; d < width; ++d) score += query[d] * keys[key * width + d];
          const float next = sycl::fmax(largest, score), fade = sycl::exp(largest - next),
                      weight = sycl::exp(score - next);
          largest = next;
          total = total * fade + weight;
#pragma unroll
          for (std::size_t d = 0; d < width; ++d) sum[d] = sum[d] * fade + weight * values[key * width + d];
        }
        sycl::group_barrier(item.get_group());
      }
#pragma unroll
      for (std::size_t d = 0; d < width; ++d) out[token * width + d] = sum[d] / total;
    });
  });
}

int main() {
  const std::size_t tokens = problem_size(1024, 64), n = tokens * width;
  // Scores this large would overflow a plain exp in float.
  const float* q = shared_array<float>(3 * n, [n](std::size_t i) { return noise(i) * (i < n ? 100 : 1); });
  const float *k = q + n, *v = k + n;
  float* out = shared_array<float>(n);
  const double seconds = seconds_for([&] { attend(q, k, v, out, tokens); });

  bool is_right = true;
  for (std::size_t i = 0; i < n; i += 53) {
    double sum = 0, total = 0;
    for (std::size_t key = 0; key < tokens; ++key) {
      const float* query = q + i / width * width;
      const double weight = std::exp(std::inner_product(query, query + width, k + key * width, 0.0) / std::sqrt(width));
      sum += weight * v[key * width + i % width];
      total += weight;
    }
    is_right &= std::abs(out[i] - sum / total) < 1e-3;
  }
  return report("attention", 4e-9 * tokens * tokens * width / seconds, "GFLOP/s", is_right);
}
