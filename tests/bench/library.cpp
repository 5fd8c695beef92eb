// Times the library beside its peers on one driver, in turn, and checks each result.
// usage: library ROUNDS.
#include "library_peers.hpp"
#include "measure.hpp"

#include <spoke/algorithms.hpp>
#include <spoke/blas.hpp>
#include <sycl/backend/opencl.hpp>

#include <thread>

namespace {

struct Contestant {
  std::string name;
  std::function<void()> run;
  /// Is not timed.
  std::function<void()> prepare = [] {};
};

int rounds = 1;

/// The first is Spoke. Each round counts the best of three tries, and the median of the rounds is shown.
void compare(const std::string& workload, double amount, const char* unit, const std::vector<Contestant>& contestants) {
  std::vector<std::vector<double>> times(contestants.size());
  for (int round = -1; round < rounds; ++round)
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      double best = HUGE_VAL;
      for (int attempt = 0; attempt < 3 && (attempt == 0 || best < 0.3); ++attempt) {
        contestants[i].prepare();
        const auto start = std::chrono::steady_clock::now();
        contestants[i].run();
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      }
      if (round >= 0) times[i].push_back(best);
      // OpenBLAS's threads spin for a while after a call.
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
    }
  for (std::vector<double>& list : times) std::sort(list.begin(), list.end());
  for (std::size_t i = 0; i < contestants.size(); ++i) {
    const double seconds = times[i][rounds / 2];
    std::printf("%-12s %-14s %9.2f ms %8.1f %-8s", i == 0 ? workload.c_str() : "", contestants[i].name.c_str(),
                1e3 * seconds, amount / seconds, unit);
    std::printf(i == 0 ? "\n" : " Spoke is %.2fx\n", seconds / times[0][rounds / 2]);
  }
}

void time_algorithms(sycl::queue& queue, Peers& peers) {
  constexpr std::size_t n = 1 << 26, keys = 1 << 23;
  auto *in = sycl::malloc_device<std::uint32_t>(n, queue), *out = sycl::malloc_device<std::uint32_t>(n, queue);
  std::vector<std::uint32_t> host(n);
  for (std::size_t i = 0; i < n; ++i) host[i] = spoke::philox(1, i / 4)[i % 4];
  queue.copy(host.data(), in, n).wait();
  peers.load(host);
  const auto at = [&](std::size_t i) { return spoke::reduce(queue, out + i, 1); };
  const std::uint32_t total = std::accumulate(host.begin(), host.end(), 0U);

  compare("reduce", 4e-9 * n, "GB/s",
          {{"Spoke", [&] { expect("reduce", spoke::reduce(queue, in, n), total, 0); }},
           {"Boost.Compute", [&] { expect("peer's reduce", peers.reduce(), total, 0); }},
           {"a read kernel", [&] {
              queue
                  .parallel_for(n,
                                [=](std::size_t i) {
                                  if (in[i] == total) *out = 1;
                                })
                  .wait();
            }}});
  compare("scan", 8e-9 * n, "GB/s",
          {{"Spoke", [&] { spoke::inclusive_scan(queue, in, n, out).wait(); }},
           {"Boost.Compute", [&] { expect("peer's scan", peers.scan(), total, 0); }},
           {"queue.copy", [&] { queue.copy(in, out, n).wait(); }},
           {"a copy kernel", [&] { queue.parallel_for(n, [=](std::size_t i) { out[i] = in[i] + 1; }).wait(); }}});
  spoke::inclusive_scan(queue, in, n, out);
  expect("scan", at(n - 1), total, 0);

  std::nth_element(host.begin(), host.begin() + keys / 2, host.begin() + keys);
  compare("sort", 1e-6 * keys, "Mkeys/s",
          {{"Spoke", [&] { spoke::sort(queue, out, keys).wait(); }, [&] { queue.copy(in, out, keys).wait(); }},
           {"Boost.Compute", [&] { expect("peer's sort", peers.sort(keys), host[keys / 2], 0); },
            [&] { peers.unsort(keys); }}});
  expect("sort", at(keys / 2), host[keys / 2], 0);
  sycl::free(in, queue);
  sycl::free(out, queue);
}

void time_gemm(sycl::queue& queue, Peers& peers, std::size_t n) {
  using spoke::blas::row_major;
  const std::vector<float> left = noise(n * n, 1), right = noise(n * n, 2);
  const device_array a(queue, left), b(queue, right), c(queue, left);
  double last = 0;
  for (std::size_t k = 0; k < n; ++k) last += double{left[(n - 1) * n + k]} * right[k * n + n - 1];
  std::vector<Contestant> contestants{{"Spoke", [&] {
                                         spoke::blas::gemm(queue, 1, row_major(a.p, n, n), row_major(b.p, n, n), 0,
                                                           row_major(c.p, n, n));
                                         expect("gemm", c.at(n * n - 1), last);
                                       }}};
  for (auto& [name, multiply] : peers.products(left, right, n))
    contestants.push_back({name, [=, multiply = multiply] { expect("peer's gemm", multiply(), last); }});
  compare("sgemm " + std::to_string(n), 2e-9 * n * n * n, "GFLOP/s", contestants);
}

} // namespace

int main(int count, char** arguments) {
  rounds = count > 1 ? std::max<int>(std::strtol(arguments[1], nullptr, 10), 1) : 5;
  sycl::queue queue{sycl::property::queue::in_order()};
  Peers peers(sycl::get_native<sycl::backend::opencl>(queue.get_device()));
  time_algorithms(queue, peers);
  for (const std::size_t n : {1024, 2048}) time_gemm(queue, peers, n);
}
