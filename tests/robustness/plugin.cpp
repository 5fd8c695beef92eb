// A library that is unloaded and loaded again.
#include <sycl/sycl.hpp>

extern "C" int sum_of_multiples(int factor) {
  static sycl::queue queue{sycl::property::queue::in_order()};
  constexpr int n = 1 << 18;
  std::vector<int> values(n);
  {
    sycl::buffer buffer(values);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor out(buffer, group, sycl::write_only);
      group.parallel_for(n, [=](sycl::id<1> i) { out[i] = factor * static_cast<int>(i); });
    });
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor all(buffer, group, sycl::read_write_host_task);
      group.host_task([=] { all[0] = all[1] + all[2] + all[3]; });
    });
  }
  // Kernels may still be held back, running or on trial when their library goes.
  static float* const scratch = sycl::malloc_device<float>(n, queue);
  for (int turn = 0; turn < 30; ++turn)
    queue.parallel_for(n, [out = scratch](sycl::id<1> i) { out[i] = sycl::cos(static_cast<float>(i)); });
  return values[0];
}
