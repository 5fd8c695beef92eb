// Owned memory of a device or of the host, with no entry in the allocation table.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/opencl/memory.hpp"

namespace spoke::core {

using opencl::MemoryKind;

/// Freed with the last copy, so that must outlive all commands that use it.
using RawMemory = std::shared_ptr<std::byte>;

/// With no device it is the C library's memory. `bytes` is not zero, and `alignment` is zero or a power of two.
/// Null if there is no room. It never waits for submitted work.
RawMemory try_memory(const Device* device, MemoryKind kind, std::size_t bytes, std::size_t alignment = 0);

/// Throws ErrorKind::memory_allocation where try_memory() gives null.
RawMemory require_memory(const Device* device, MemoryKind kind, std::size_t bytes, std::size_t alignment = 0);

} // namespace spoke::core
