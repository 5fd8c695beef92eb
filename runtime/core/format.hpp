// printf's formatting, for arguments that come from a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace spoke::core {

/// Each argument is aligned to its size: 4 bytes for an int and 8 for the rest. `text_at` reads those of %s.
/// Missing arguments count as zero, and %n is not followed.
std::string format_message(std::string_view format, std::span<const std::byte> arguments,
                           const std::function<std::string(std::uint64_t)>& text_at);

} // namespace spoke::core
