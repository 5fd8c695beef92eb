// Errors of the runtime, and how they are worded.
#include "runtime/core/error.hpp"

#include <cstdio>

namespace spoke::core {

std::string describe_bytes(std::size_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " bytes";
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.4g %s", amount, units[unit]);
  return text.data();
}

std::string describe_extents(const std::array<std::size_t, 3>& extents, unsigned dimensions) {
  std::string text = "{";
  for (unsigned d = dimensions; d-- > 0;) text += std::to_string(extents[d]) + (d > 0 ? ", " : "");
  return text + "}";
}

} // namespace spoke::core
