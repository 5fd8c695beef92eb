// Intel's rule for allocations over its limit: a flag when they are made, and an option for each kernel that uses one.
#pragma once

#include "tests/strict/layer/allocations.hpp"

namespace strict {

/// Whether the properties lift the limit. Refuses any that the vendor does not know.
bool lifts_size_limit(const cl_mem_properties_intel* properties);

void check_large_allocations_of(cl_kernel kernel, const std::set<Allocation*>& declared);

} // namespace strict
