// What translated kernels leave for the host.
#pragma once

#include <cstdint>

namespace spoke::ptx {

/// Where printf writes. Each record is its size, the format's address and the arguments, in 8-byte words.
struct MessageBuffer {
  static constexpr std::uint32_t capacity = 1 << 17;
  /// In words. Once a record does not fit, its size is written as zero and `lost` is set.
  std::uint32_t used, lost;
  std::uint64_t words[capacity + 1];
};

/// What the message of a trap has before the condition, if it is a failed assertion.
inline constexpr const char* failed_assertion = "Assertion `";

} // namespace spoke::ptx
