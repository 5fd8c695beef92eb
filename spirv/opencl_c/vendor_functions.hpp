// The functions through which kernels, and the probes that check them, reach a vendor's instructions.
#pragma once

#include "spirv/fast_path.hpp"

#include <string_view>

namespace spoke::spirv::opencl_c {

/// Their definitions in OpenCL C. Empty for a path that needs none.
std::string_view vendor_functions(FastPath path);

} // namespace spoke::spirv::opencl_c
