// The one exception type of the runtime.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace spoke::opencl {

/// Each is named after the sycl::errc that it stands for.
enum class ErrorKind : std::uint8_t {
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
};

class Error : public std::runtime_error {
public:
  Error(ErrorKind kind, const std::string& message, int status = 0)
      : std::runtime_error(message), kind_(kind), status_(status) {}

  ErrorKind kind() const { return kind_; }
  /// The OpenCL status behind the error, or zero.
  int status() const { return status_; }

private:
  ErrorKind kind_;
  int status_;
};

} // namespace spoke::opencl
