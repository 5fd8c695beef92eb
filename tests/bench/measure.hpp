// What the workloads share.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

template <class Round> void report(const char* name, Round round) {
  double best = 1e30;
  for (int r = 0; r < 7; ++r) {
    const auto start = std::chrono::steady_clock::now();
    round();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%s %.6f\n", name, best);
}

inline void expect(const char* name, double got, double want, double tolerance = 1e-3) {
  if (std::abs(got - want) <= tolerance * std::max(1.0, std::abs(want))) return;
  std::printf("WRONG %s: got %g, want %g\n", name, got, want);
  std::exit(1);
}

inline std::vector<float> noise(size_t n, unsigned seed) {
  std::vector<float> v(n);
  for (auto& x : v) x = float((seed = seed * 1664525u + 1013904223u) >> 8) / float(1 << 24);
  return v;
}

struct device_array {
  sycl::queue& q;
  float* p;
  device_array(sycl::queue& queue, const std::vector<float>& host)
      : q(queue), p(sycl::malloc_device<float>(host.size(), queue)) {
    q.copy(host.data(), p, host.size()).wait();
  }
  ~device_array() { sycl::free(p, q); }
  float at(size_t i) const {
    float x;
    q.copy(p + i, &x, 1).wait();
    return x;
  }
};
