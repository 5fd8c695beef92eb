// Kernels with more barriers than Intel's CPU compiler has room for.
#include "collectives.hpp"

#include <spoke/library/routine.hpp>

#include <malloc.h>

using namespace kernel_test;

namespace {

/// Each work-item takes its neighbour's value as often as a step says, with a branch or a loop for each step.
template <std::size_t Steps, bool Loops> void check_rotations() {
  constexpr std::size_t size = 16, items = 2 * size;
  const Shared<int> turns(Steps), values(items);
  std::vector<int> wanted(items);
  for (std::size_t step = 0; step < Steps; ++step) {
    turns.get()[step] = static_cast<int>(step % (Loops ? 3 : 2));
    const std::vector<int> before = wanted;
    for (std::size_t i = 0; i < items; ++i)
      wanted[i] = before[i / size * size + (i + turns.get()[step]) % size] + static_cast<int>(i ^ step);
  }
  std::fill_n(values.get(), items, 0);
  queue().submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> tile(size, group);
    group.parallel_for(sycl::nd_range<1>(items, size),
                       [=, counts = turns.get(), out = values.get()](sycl::nd_item<1> item) {
                         const std::size_t lane = item.get_local_id(0), i = item.get_global_id(0);
                         spoke::library::unroll<Steps>([&](std::size_t step) {
                           for (int turn = Loops ? counts[step] : counts[step] != 0 ? 1 : 0; turn > 0; --turn) {
                             tile[lane] = out[i];
                             sycl::group_barrier(item.get_group());
                             out[i] = tile[(lane + 1) % size];
                             sycl::group_barrier(item.get_group());
                           }
                           out[i] += static_cast<int>(i ^ step);
                         });
                       });
  });
  queue().wait_and_throw();
  CHECK(std::vector(values.get(), values.get() + items) == wanted);
}

} // namespace

TEST_CASE("a kernel may have dozens of barriers that can be skipped") {
  // Freed memory is overwritten, so that a driver which uses it fails every time.
  mallopt(M_PERTURB, 165);
  check_rotations<13, false>();
  check_rotations<24, false>();
  check_rotations<10, true>();
  check_rotations<16, true>();
}
