// Blurs a picture with a 5 x 5 filter. The weights are a constant table, and the same function checks it on the host.
#include "sample.hpp"

constexpr std::size_t taps = 5;
constexpr std::array<float, taps> weights{1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F};

/// The picture has a border, so that no pixel needs a test.
float blurred(const float* picture, std::size_t pitch, std::size_t y, std::size_t x) {
  float sum = 0;
  for (std::size_t down = 0; down < taps; ++down)
    for (std::size_t across = 0; across < taps; ++across)
      sum += weights[down] * weights[across] * picture[(y + down) * pitch + x + across];
  return sum;
}

int main() {
  const std::size_t height = problem_size(1080, 20), width = problem_size(1920, 30), pitch = width + taps - 1;
  const float* in = shared_array<float>((height + taps - 1) * pitch, noise);
  float* out = shared_array<float>(height * width);

  const double seconds = seconds_for([&] {
    queue.parallel_for(sycl::range{height, width},
                       [=](sycl::item<2> at) { out[at.get_linear_id()] = blurred(in, pitch, at[0], at[1]); });
  });

  bool is_right = true;
  for (std::size_t i = 0; i < height * width; ++i)
    is_right &= std::abs(out[i] - blurred(in, pitch, i / width, i % width)) < 1e-5F;
  return report("convolution", 1e-6 * height * width / seconds, "million pixels/s", is_right);
}
