// Runs a test with the shapes for CPUs and then with those for GPUs.
#pragma once

#include "tests/support/needs.hpp"
#include "tests/support/on_device.hpp"

inline void in_both_shapes(const std::function<void(sycl::queue&)>& test) {
  for (const std::string shape : {"cpu", "gpu"}) {
    CAPTURE(shape);
    setenv("SPOKE_SHAPE", shape.c_str(), 1);
    test(test_queue());
  }
  unsetenv("SPOKE_SHAPE");
}

/// Those up to a few thousand, on a simulator.
inline std::vector<std::size_t> sizes(std::vector<std::size_t> all) {
  if (test_queue().get_device().has(sycl::aspect::emulated)) std::erase_if(all, [](std::size_t n) { return n > 5000; });
  return all;
}

template <class T, class Value> Shared<T> filled(std::size_t n, const Value& value) {
  Shared<T> values = shared<T>(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

/// From -1 to 1.
inline float noise(std::size_t i) { return static_cast<float>(scramble(i) >> 40U) * 0x1p-23F - 1; }
