// Computes in 64 bits the indices that a kernel computes in an int and then extends.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// A CPU's vectoriser then sees that neighbouring work-items use neighbouring elements, whatever else the other
/// rewrites do to the arithmetic. Only signed arithmetic that cannot wrap is changed. Ids must be below 2^31.
void widen_indices(Module& module);

} // namespace spoke::spirv
