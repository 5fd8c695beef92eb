// Runs one kernel on the device and on the host, and compares all that it wrote.
#pragma once

#include "tests/differential/harness/case.hpp"

#include <string>

namespace differential {

/// Describes the differences; empty if there are none. The queue must be in order.
std::string compare(const Case& test, sycl::queue& queue);

} // namespace differential
