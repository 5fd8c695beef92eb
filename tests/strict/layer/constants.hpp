// Holds a program's constant variables to the vendor's limits.
#pragma once

#include <string>

namespace strict {

/// Refuses too many. Returns OpenCL C to append to the source, which compiles only if they are small enough.
std::string constant_size_check(const std::string& source);

} // namespace strict
