// Memory behind plain pointers, and the table of live allocations. All of it is thread safe.
#pragma once

#include "runtime/core/context.hpp"
#include "runtime/core/raw_memory.hpp"
#include "runtime/opencl/memory.hpp"

#include <cstddef>
#include <memory>
#include <optional>

namespace spoke::core {

using opencl::MemoryKind;

struct Allocation {
  std::byte* start = nullptr;
  std::size_t bytes = 0;
  MemoryKind kind = MemoryKind::device;
  /// For host memory, the first device of the context.
  Device* device = nullptr;
  std::shared_ptr<Context> context;
};

/// Returns null if `bytes` is zero, memory has run out, or `alignment` is neither zero nor a power of two.
/// `device` may be null for host memory. Throws ErrorKind::invalid if it is not in the context.
/// The result is aligned to at least 128 bytes.
void* allocate(const std::shared_ptr<Context>& context, Device* device, MemoryKind kind, std::size_t bytes,
               std::size_t alignment = 0);

/// The memory goes back once all work submitted so far has finished; this never waits for a host task.
/// Ignores null. Throws ErrorKind::invalid for anything else that allocate() did not return, or that was freed.
void deallocate(void* pointer);

struct OwnedAllocation {
  Allocation allocation;
  RawMemory memory;
  /// The bytes that it had at first.
  std::size_t capacity = 0;
};

/// The last step of allocate(), and the two steps of deallocate(), for memory that is used again.
void* list_allocation(OwnedAllocation block);
OwnedAllocation unlist_allocation(void* pointer);
void release_allocation(OwnedAllocation block);

/// The live allocation that `pointer` points into.
std::optional<Allocation> find_allocation(const void* pointer);

} // namespace spoke::core
