// Runs the same function on the device and on the host.
#pragma once

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

template <class T> using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

inline sycl::queue& test_queue() {
  static sycl::queue queue{[](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  }};
  return queue;
}

template <class T> Shared<T> shared(std::size_t size) {
  return Shared<T>(size, typename Shared<T>::allocator_type(test_queue()));
}

/// function(0), function(1) and so on, each from its own work-item.
template <class Function> auto on_device(int count, const Function& function) {
  auto results = shared<decltype(function(0))>(count);
  auto* out = results.data();
  test_queue().parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { out[i] = function(static_cast<int>(i)); });
  test_queue().wait_and_throw();
  return results;
}

template <class Function> void check_same_as_host(int count, const Function& function) {
  const auto results = on_device(count, function);
  for (int i = 0; i < count; ++i) {
    CAPTURE(i);
    REQUIRE(results[i] == function(i));
  }
}

/// A number that looks random, and that the optimiser cannot see through.
inline std::uint64_t scramble(std::uint64_t x) {
  x = (x + 1) * 0x9E3779B97F4A7C15ULL;
  return (x ^ x >> 29) * 0xBF58476D1CE4E5B9ULL;
}
