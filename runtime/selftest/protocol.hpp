// What spoke-checks prints for `spoke selftest`. Any other line is the driver's own.
#pragma once

#include <string_view>

namespace spoke::selftest {

/// A line of `started` and a name, then a verdict and its detail, for each check; then a line of `finished`.
constexpr std::string_view started = "@start ", passed = "@pass ", failed = "@fail ", skipped = "@skip ",
                           finished = "@finished";

} // namespace spoke::selftest
