// The buffers that the layer has seen created.
#pragma once

#include "tests/strict/layer/allocations.hpp"

namespace strict {

bool is_live_buffer(cl_mem buffer);

/// Refuses a buffer that was released, or of which any part is mapped.
void require_unmapped(cl_mem buffer);

/// The SVM that the buffer was made over, or null.
Allocation* storage_of(cl_mem buffer);

} // namespace strict
