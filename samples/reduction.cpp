// Two reductions in one kernel: the area under 4 / (1 + x^2) from 0 to 1, which is pi, and the curve's lowest point.
#include <sycl/sycl.hpp>

#include <cmath>
#include <iostream>

int main() {
  constexpr std::size_t slices = 100'000;
  constexpr float width = 1.0F / slices;
  float area = 0;
  float lowest = INFINITY;

  sycl::queue queue;
  {
    sycl::buffer area_buffer(&area, sycl::range{1});
    sycl::buffer lowest_buffer(&lowest, sycl::range{1});
    queue.submit([&](sycl::handler& handler) {
      handler.parallel_for(sycl::range{slices}, sycl::reduction(area_buffer, handler, sycl::plus<>()),
                           sycl::reduction(lowest_buffer, handler, sycl::minimum<>()),
                           [=](sycl::id<1> slice, auto& sum, auto& minimum) {
                             const float x = (float(slice[0]) + 0.5F) * width;
                             const float height = 4 / (1 + x * x);
                             sum += height * width;
                             minimum.combine(height);
                           });
    });
  }

  std::cout << "area " << area << ", lowest point " << lowest << '\n';
  return std::abs(area - 3.14159F) < 1e-3F && std::abs(lowest - 2) < 1e-3F ? 0 : 1;
}
