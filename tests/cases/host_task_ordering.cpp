// Interleaves host tasks with kernels ordered by accessors, by events and by an in-order queue, and checks that submit
// never waits for a host task.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <thread>
#include <vector>

constexpr std::size_t n = 256;
constexpr unsigned rounds = 8;
using namespace std::chrono_literals;

// The two steps do not commute, so any reordering changes the result.
inline unsigned device_step(unsigned v, unsigned round) { return v * 31u + round; }
inline unsigned host_step(unsigned v) { return (v ^ 0x5bd1u) + (v >> 3); }

template <typename Array> void slow_host_pass(const Array& a) {
  std::this_thread::sleep_for(2ms);
  for (std::size_t i = 0; i < n; ++i) a[i] = host_step(a[i]);
}

sycl::event device_pass(sycl::queue& q, unsigned* data, unsigned round, const std::vector<sycl::event>& after) {
  return q.parallel_for(sycl::range<1>(n), after, [=](sycl::id<1> i) { data[i] = device_step(data[i], round); });
}

int main() {
  std::vector<unsigned> start(n), want(n);
  for (std::size_t i = 0; i < n; ++i) {
    want[i] = start[i] = unsigned(i);
    for (unsigned r = 0; r < rounds; ++r) want[i] = device_step(host_step(want[i]), r);
  }
  int failures = 0;
  auto expect = [&](bool good, const char* what) {
    if (!good) ++failures, std::printf("FAIL host_task_ordering: %s\n", what);
  };

  sycl::queue q;
  std::vector<unsigned> got = start;
  {
    sycl::buffer<unsigned> buf(got);
    for (unsigned r = 0; r < rounds; ++r) {
      q.submit([&](sycl::handler& h) {
        sycl::accessor a(buf, h, sycl::read_write_host_task);
        h.host_task([=] { slow_host_pass(a); });
      });
      q.submit([&](sycl::handler& h) {
        sycl::accessor a(buf, h, sycl::read_write);
        h.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { a[i] = device_step(a[i], r); });
      });
    }
  }
  expect(got == want, "ordering by accessors");

  // Device memory is staged through the host, as in a halo exchange.
  sycl::queue ordered(q.get_context(), q.get_device(), sycl::property::queue::in_order());
  unsigned* on_device = sycl::malloc_device<unsigned>(n, q);
  got = start;
  unsigned* staging = got.data();
  for (unsigned r = 0; r < rounds; ++r) {
    ordered.submit([&](sycl::handler& h) { h.host_task([=] { slow_host_pass(staging); }); });
    ordered.copy(staging, on_device, n);
    device_pass(ordered, on_device, r, {});
    ordered.copy(on_device, staging, n);
  }
  ordered.wait();
  expect(got == want, "ordering by an in-order queue");

  // The first host task is held until every later command has been submitted.
  unsigned* shared = sycl::malloc_shared<unsigned>(n, q);
  std::atomic<bool> released{false}, gave_up{false};
  sycl::event last = q.submit([&](sycl::handler& h) {
    h.host_task([&] {
      for (int k = 0; k < 1500 && !released; ++k) std::this_thread::sleep_for(1ms);
      gave_up = !released;
      for (std::size_t i = 0; i < n; ++i) shared[i] = start[i];
    });
  });
  for (unsigned r = 0; r < rounds; ++r) {
    last = q.submit([&](sycl::handler& h) {
      h.depends_on(last);
      h.host_task([=] { slow_host_pass(shared); });
    });
    last = device_pass(q, shared, r, {last});
  }
  released = true;
  last.wait();
  expect(!gave_up, "submit waited for a host task");
  expect(std::vector<unsigned>(shared, shared + n) == want, "ordering by events");
  sycl::free(on_device, q);
  sycl::free(shared, q);
  if (failures) return 1;
  std::puts("ok host_task_ordering");
}
