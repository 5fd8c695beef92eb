// Skips a test case and says why, as in TEST_CASE("..." * too_large_to_simulate()).
#pragma once

#include "runtime/opencl/quirks.hpp"
#include "tests/core/rig.hpp"

#include <doctest/doctest.h>

#include <cstdio>

namespace rig {

inline doctest::skip skip_if(bool skips, const char* reason, const char* file = __builtin_FILE(),
                             int line = __builtin_LINE()) {
  if (skips) std::printf("skipped: %s:%d: %s\n", file, line, reason);
  return {skips};
}

inline doctest::skip too_large_to_simulate(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return skip_if(spoke::opencl::quirks::is_oclgrind(default_device().capabilities()), "too large for the simulator",
                 file, line);
}

} // namespace rig
