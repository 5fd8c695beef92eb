// Submissions that each add one to a buffer's elements, so that a lost one shows.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>

namespace spoke::test {

inline constexpr std::size_t n = 96;

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "FAILED: %s\n", what);
  std::fflush(stdout);
  std::_Exit(1);
}

inline void add_by_kernel(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group);
    group.parallel_for(n, [=](sycl::id<1> i) { ++values[i]; });
  });
}

inline void add_by_task(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group, sycl::read_write_host_task);
    group.host_task([=] {
      for (int& value : values) ++value;
    });
  });
}

} // namespace spoke::test
