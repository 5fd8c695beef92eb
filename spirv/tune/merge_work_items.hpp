// Makes one work-item do the work of several in step, so that what they have in common is loaded and computed once.
#pragma once

#include "spirv/tune/specialise.hpp"

namespace spoke::spirv {

/// Along dimension 0 the merged work-items lie a work-group apart, which keeps neighbours' accesses side by side.
/// Along the others they are neighbours. Ids must be below 2^31. Throws Error::Kind::unsupported with the obstacle.
void merge_work_items(LinkedKernel& kernel, const MergeFactors& factors);

} // namespace spoke::spirv
