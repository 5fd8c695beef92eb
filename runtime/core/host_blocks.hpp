// Large blocks of host memory, of which those freed last are kept. Thread safe.
//
// The system clears each fresh page at its first use, which can take longer than the kernel that fills it.
#pragma once

#include <cstddef>

namespace spoke::core {

/// Null if there is no room. `bytes` is a multiple of `alignment`, which is the same in every call.
void* take_host_block(std::size_t alignment, std::size_t bytes);
void free_host_block(void* block, std::size_t bytes);

} // namespace spoke::core
