// Lets a GPU that has no memory of its own use a buffer's host memory in place.
#pragma once

#include "runtime/core/command.hpp"
#include "runtime/core/raw_memory.hpp"

namespace spoke::spirv {
struct Manifest;
}

namespace spoke::core {

/// Whether the device can, and a probe has shown that its driver makes no copy. The first call may run that probe.
bool borrows_host_memory(const Device& device);

/// Whether all of the launch's accessors reach the kernel as arguments, which is the only way for borrowed memory.
bool can_use_borrowed_memory(const Launch& launch, const spirv::Manifest& manifest);

/// A GPU writes whole cache lines, so it must not be given one that it shares with the host's other data.
bool is_whole_cache_lines(const void* host, std::size_t bytes);

/// Addresses that stand for the memory in commands, or null if the driver refuses. They keep `owner` alive.
RawMemory borrow(const Device& device, const void* host, std::size_t bytes, bool writable, RawMemory owner);

} // namespace spoke::core
