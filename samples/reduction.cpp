// Two reductions in one kernel: the area under 4 / (1 + x^2) from 0 to 1, which is pi, and the curve's lowest point.
#include "sample.hpp"

int main() {
  const std::size_t slices = problem_size(1 << 22, 4000);
  const float width = 1 / float(slices);
  float *area = shared_array<float>(1), *lowest = shared_array<float>(1);

  const sycl::property_list afresh{sycl::property::reduction::initialize_to_identity()};
  const double seconds = seconds_for([&] {
    queue.parallel_for(sycl::range{slices}, sycl::reduction(area, sycl::plus<>(), afresh),
                       sycl::reduction(lowest, sycl::minimum<>(), afresh),
                       [=](sycl::id<1> slice, auto& sum, auto& minimum) {
                         const float x = (float(slice[0]) + 0.5F) * width;
                         const float height = 4 / (1 + x * x);
                         sum += height * width;
                         minimum.combine(height);
                       });
  });

  std::cout << "area " << *area << ", lowest point " << *lowest << '\n';
  return report("reduction", 1e-9 * slices / seconds, "billion slices/s",
                std::abs(*area - 3.14159F) < 1e-3F && std::abs(*lowest - 2) < 1e-3F);
}
