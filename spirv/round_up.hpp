// Aligns an offset or a size.
#pragma once

#include <cstdint>

namespace spoke {

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step * step; }

} // namespace spoke
