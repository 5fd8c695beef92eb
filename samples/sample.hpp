// What the samples share: a queue, memory that the host can reach too, a stopwatch, and the verdict.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>

inline sycl::queue queue{sycl::property::queue::in_order()};

/// A simulator, such as that of `spoke check`, is thousands of times slower than a device.
inline std::size_t problem_size(std::size_t usual, std::size_t simulated) {
  return queue.get_device().has(sycl::aspect::emulated) ? simulated : usual;
}

/// Element i is value(i). The memory lasts until the program ends.
template <class T, class Value> T* shared_array(std::size_t n, Value value) {
  T* data = sycl::malloc_shared<T>(n, queue);
  if (data == nullptr) throw std::bad_alloc();
  for (std::size_t i = 0; i < n; ++i) data[i] = static_cast<T>(value(i));
  return data;
}
template <class T> T* shared_array(std::size_t n) {
  return shared_array<T>(n, [](std::size_t) { return T{}; });
}

/// Looks random, from -1 to 1.
inline float noise(std::size_t i) {
  const std::uint64_t mixed = (i + 1) * 0x9E3779B97F4A7C15ULL;
  return static_cast<float>((mixed ^ mixed >> 29U) * 0xBF58476D1CE4E5B9ULL >> 40U) * 0x1p-23F - 1;
}

/// Runs the work twice, and times the second run, as the first has the driver build its kernels.
template <class Work> double seconds_for(Work work) {
  work();
  queue.wait_and_throw();
  const auto start = std::chrono::steady_clock::now();
  work();
  queue.wait_and_throw();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Prints the speed and the verdict, and returns the exit status.
inline int report(const char* name, double speed, const char* unit, bool is_right) {
  std::printf("%s: %.4g %s, %s\n", name, speed, unit, is_right ? "correct" : "WRONG");
  return is_right ? 0 : 1;
}
