// Each work-group counts in local memory, and adds its counts to the global ones once. spoke::histogram does this too.
#include "sample.hpp"

template <sycl::memory_scope Scope> using Counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, Scope>;

int main() {
  constexpr std::size_t bins = 256, per_item = 64;
  const std::size_t groups = problem_size(256, 2), n = groups * bins * per_item;
  const auto* pixels = shared_array<std::uint8_t>(n, [](std::size_t i) { return 128 + 127 * noise(i) * noise(i + 1); });
  unsigned* counts = shared_array<unsigned>(bins);

  const double seconds = seconds_for([&] {
    queue.fill(counts, 0U, bins);
    queue.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<unsigned> own(bins, handler);
      handler.parallel_for(sycl::nd_range<1>(groups * bins, bins), [=](sycl::nd_item<1> item) {
        const std::size_t lane = item.get_local_id(0), first = item.get_group(0) * bins * per_item;
        own[lane] = 0;
        sycl::group_barrier(item.get_group());
        for (std::size_t turn = 0; turn < per_item; ++turn)
          ++Counter<sycl::memory_scope::work_group>(own[pixels[first + turn * bins + lane]]);
        sycl::group_barrier(item.get_group());
        Counter<sycl::memory_scope::device>(counts[lane]) += own[lane];
      });
    });
  });

  std::vector<unsigned> wanted(bins);
  for (std::size_t i = 0; i < n; ++i) ++wanted[pixels[i]];
  return report("histogram", 1e-6 * n / seconds, "million pixels/s", std::equal(wanted.begin(), wanted.end(), counts));
}
