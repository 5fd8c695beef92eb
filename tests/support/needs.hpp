// Skips a test case on a device that lacks what it needs, as in TEST_CASE("..." * needs_double()).
#pragma once

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

inline doctest::skip skip_unless(bool can_run, const char* reason, const char* file, int line) {
  if (!can_run) std::printf("skipped: %s:%d: %s\n", file, line, reason);
  return {!can_run};
}

inline doctest::skip needs_double(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return skip_unless(sycl::device().has(sycl::aspect::fp64), "the device has no double", file, line);
}

inline doctest::skip needs_subnormals(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  const auto config = sycl::device().get_info<sycl::info::device::single_fp_config>();
  return skip_unless(std::count(config.begin(), config.end(), sycl::info::fp_config::denorm) != 0,
                     "the device flushes subnormal floats to zero", file, line);
}

inline doctest::skip needs_atomic64(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return skip_unless(sycl::device().has(sycl::aspect::atomic64), "the device has no 64-bit atomics", file, line);
}

inline doctest::skip needs_double_atomics(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  const sycl::device device;
  return skip_unless(device.has(sycl::aspect::fp64) && device.has(sycl::aspect::atomic64),
                     "the device lacks double or 64-bit atomics", file, line);
}

inline doctest::skip too_large_to_simulate(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  const bool is_simulator = sycl::device().get_platform().get_info<sycl::info::platform::name>() == "Oclgrind";
  return skip_unless(!is_simulator, "too large for the simulator", file, line);
}

/// The strict layer ends the process on bad source, and on a call of which it has no model.
inline doctest::skip needs_bare_driver(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return skip_unless(std::getenv("SPOKE_STRICT") == nullptr, "the strict layer would end the process", file, line);
}

/// No aspect tells, so on_driver says which set-ups have only plain buffers.
inline bool has_only_plain_buffers() { return std::getenv("SPOKE_TEST_PLAIN_BUFFERS") != nullptr; }

inline doctest::skip needs_plain_buffers(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return skip_unless(has_only_plain_buffers(), "the device has SVM or USM, so it refuses no pointer", file, line);
}

inline doctest::skip needs_pointer_atomics(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return {needs_atomic64(file, line).data ||
          skip_unless(!has_only_plain_buffers(),
                      "the device has neither SVM nor USM, so it cannot follow pointers in memory", file, line)
              .data};
}
