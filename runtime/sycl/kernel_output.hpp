// Turns the messages that a kernel left, through sycl::stream or printf, into text.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace spoke::detail {

/// What a work-item wrote between two flushes stays together.
std::string format_messages(std::span<const std::uint64_t> words);

} // namespace spoke::detail
