// Errors of the runtime, and how they are worded.
#pragma once

#include "runtime/opencl/error.hpp"

#include <array>
#include <cstddef>
#include <exception>
#include <string>

namespace spoke::core {

using opencl::Error;
using opencl::ErrorKind;

/// What the action throws; null if it succeeds.
template <class Action> std::exception_ptr failure_of(Action action) {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

/// "512 bytes", "1.5 MiB".
std::string describe_bytes(std::size_t bytes);

/// "{4, 256}": the first `dimensions` of OpenCL-ordered extents, slowest first, as users write them.
std::string describe_extents(const std::array<std::size_t, 3>& extents, unsigned dimensions);

} // namespace spoke::core
