// The instructions of the OpenCL.std set, named as in its grammar: "rsqrt", "u_mul_hi".
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spoke::spirv {

std::optional<std::uint32_t> opencl_std_number(std::string_view name);

/// Empty if no instruction has that number.
std::string_view opencl_std_name(std::uint32_t number);

} // namespace spoke::spirv
