// The time for each launch, and the process's peak memory, after 100,000 launches and after 1,000,000.
#include <sycl/sycl.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>

namespace {

template <class Launch> void report(const char* name, sycl::queue& q, Launch launch) {
  std::printf("%-28s", name);
  for (const unsigned count : {100'000U, 1'000'000U}) {
    const auto start = std::chrono::steady_clock::now();
    for (unsigned k = 0; k < count; ++k) launch(k);
    q.wait();
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%9u: %5.2f us, %4ld MiB", count, took.count() / count, usage.ru_maxrss / 1024);
  }
  std::puts("");
}

} // namespace

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  auto* const p = sycl::malloc_shared<unsigned>(128, q);
  std::fill_n(p, 128, 0);
  report("the same arguments", q, [&](unsigned) { q.parallel_for(sycl::range{64}, [=](sycl::id<1> i) { ++p[i]; }); });
  report("a new argument each time", q,
         [&](unsigned k) { q.parallel_for(sycl::range{64}, [=](sycl::id<1> i) { p[i] += k % 2; }); });
  report("the same, with no fusion", q,
         [&](unsigned k) { q.parallel_for(sycl::range{64 + k % 2}, [=](sycl::id<1> i) { p[i] += k % 2; }); });
  const bool is_right = p[63] == 2'200'000;
  if (!is_right) std::printf("WRONG: got %u\n", p[63]);
  sycl::free(p, q);
  return is_right ? 0 : 1;
}
