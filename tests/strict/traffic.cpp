// How many bytes Spoke moves between the host and a device with memory of its own.
#include "tests/strict/control.hpp"

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <algorithm>

namespace {

constexpr std::size_t count = 4096, bytes = count * sizeof(int);
constexpr int launches = 1000;

void check_launches_then_wait(sycl::queue queue) {
  int* const sums = sycl::malloc_shared<int>(count, queue);
  int* const steps = sycl::malloc_shared<int>(count, queue);
  int* const unrelated = sycl::malloc_shared<int>(count, queue);
  // The second round shows that the first one's wait left things as they were.
  for (int round = 1; round <= 2; ++round) {
    for (int* values : {sums, steps, unrelated}) std::fill_n(values, count, round);
    const strict::Traffic before = strict::control().traffic();
    sycl::event last;
    for (int launch = 0; launch < launches; ++launch)
      last = queue.parallel_for(count, last, [=](sycl::id<1> i) { sums[i] += steps[i]; });
    queue.wait_and_throw();

    CHECK(std::count(sums, sums + count, round * (launches + 1)) == count);
    const strict::Traffic after = strict::control().traffic();
    CHECK(after.to_device() - before.to_device() == 2 * bytes);
    // What the kernel only reads need not come back.
    CHECK(after.to_host() - before.to_host() >= bytes);
    CHECK(after.to_host() - before.to_host() <= 2 * bytes);
  }
  for (int* values : {sums, steps, unrelated}) sycl::free(values, queue);
}

} // namespace

TEST_CASE("1,000 launches on shared USM and one wait move each allocation once each way") {
  SUBCASE("in order") { check_launches_then_wait(sycl::queue(sycl::property::queue::in_order())); }
  SUBCASE("ordered by events") { check_launches_then_wait(sycl::queue()); }
}
