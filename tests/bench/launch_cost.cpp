// Times launches of a trivial kernel, as launch_cost.rs does.
#include "measure.hpp"

#include <spoke/module.hpp>

int main() {
  constexpr int launches = 20'000;
  sycl::queue queue{sycl::property::queue::in_order()};
  const auto add =
      spoke::module::from_opencl_c(queue, "kernel void add(global int* x, int step) { x[get_global_id(0)] += step; }")
          .get_kernel("add");
  int* counters = sycl::malloc_device<int>(64, queue);
  queue.fill(counters, 0, 64);
  report("launches", [&] {
    for (int launch = 0; launch < launches; ++launch) add.launch(queue, sycl::range<1>(64), counters, 1);
    queue.wait();
  });
  int last = 0;
  queue.copy(counters + 63, &last, 1).wait();
  expect("launches", last, 7 * launches, 0);
}
