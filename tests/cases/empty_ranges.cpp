// Processes partitions of which some are empty, so kernels, copies, buffers and reductions of size zero must do nothing
// yet keep their dependencies.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

int failures = 0;
void expect(bool good, const char* what) {
  if (!good) ++failures, std::printf("FAIL empty_ranges: %s\n", what);
}

int main() {
  const std::vector<std::size_t> sizes = {0, 700, 0, 0, 33, 0};
  constexpr int total = 733;
  sycl::queue q;
  int* data = sycl::malloc_device<int>(total + 1, q);
  int* stray = sycl::malloc_shared<int>(1, q);
  *stray = 0;

  // Each step waits only for the one before it, empty or not.
  std::vector<int> got(total, -1), want;
  sycl::event last = q.fill(data, 3, total + 1);
  std::size_t start = 0;
  for (std::size_t p = 0; p < sizes.size(); start += sizes[p++]) {
    int* part = data + start;
    last = q.parallel_for(sycl::range<1>(sizes[p]), last,
                          [=](sycl::id<1> i) { part[i] = part[i] * int(p + 1) + int(i[0]); });
    last = q.memcpy(got.data() + start, part, sizes[p] * sizeof(int), last);
    for (std::size_t i = 0; i < sizes[p]; ++i) want.push_back(int(3 * (p + 1) + i));
  }
  last.wait();
  expect(got == want, "dependency chain through empty steps");

  const std::size_t none = sizes[0];
  q.parallel_for(sycl::range<2>(5, none), [=](sycl::id<2>) { *stray = 1; }).wait();
  q.parallel_for(sycl::range<3>(4, none, 6), [=](sycl::item<3>) { *stray = 2; }).wait();
  q.parallel_for(sycl::nd_range<1>(none, 32), [=](sycl::nd_item<1>) { *stray = 3; }).wait();
  q.memset(stray, 0xff, none).wait();
  expect(*stray == 0, "an empty command touched memory");

  int kept = 41, reset = 41;
  {
    sycl::buffer<int> nothing{sycl::range<1>(none)};
    sycl::buffer<int> kept_buf(&kept, sycl::range<1>(1)), reset_buf(&reset, sycl::range<1>(1));
    q.submit([&](sycl::handler& h) {
       sycl::accessor a(nothing, h, sycl::read_write);
       h.single_task([=] { *stray = a.empty() ? 10 : 20; });
     }).wait();
    expect(*stray == 10, "accessor to an empty buffer");
    q.submit([&](sycl::handler& h) {
      h.parallel_for(sycl::range<1>(none), sycl::reduction(kept_buf, h, sycl::plus<int>()),
                     [=](sycl::id<1>, auto& sum) { sum += 1; });
    });
    q.submit([&](sycl::handler& h) {
      auto fresh =
          sycl::reduction(reset_buf, h, sycl::plus<int>(), sycl::property::reduction::initialize_to_identity());
      h.parallel_for(sycl::range<1>(none), fresh, [=](sycl::id<1>, auto& sum) { sum += 1; });
    });
  }
  expect(kept == 41, "empty reduction changed its variable");
  expect(reset == 0, "empty reduction did not initialize to the identity");
  q.wait_and_throw();
  sycl::free(data, q);
  sycl::free(stray, q);
  if (failures) return 1;
  std::puts("ok empty_ranges");
}
