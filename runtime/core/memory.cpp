// Memory behind plain pointers, and the table of live allocations.
#include "runtime/core/memory.hpp"

#include "runtime/core/deferred_release.hpp"
#include "runtime/core/graph.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/ordered_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace spoke::core {
namespace {

struct Table {
  std::shared_mutex mutex;
  std::map<const void*, OwnedAllocation> by_start;
};

[[noreturn]] void throw_bad_free(const void* pointer) {
  std::array<char, 24> address{};
  std::snprintf(address.data(), address.size(), "%p", pointer);
  const std::optional<Allocation> around = find_allocation(pointer);
  const std::string reason = around
                                 ? "it lies " + describe_bytes(static_cast<const std::byte*>(pointer) - around->start) +
                                       " into an allocation; pass the start"
                                 : "it was freed already, or was not allocated through Spoke";
  throw Error(ErrorKind::invalid, std::string("cannot free ") + address.data() + ": " + reason);
}

} // namespace

void* allocate(const std::shared_ptr<Context>& context, Device* device, MemoryKind kind, std::size_t bytes,
               std::size_t alignment) {
  if (device == nullptr || kind == MemoryKind::host) {
    const auto first_good = std::ranges::find_if(context->devices(), &Device::opens);
    device = first_good != context->devices().end() ? *first_good : context->devices().front();
  }
  context->require(*device);
  if (bytes == 0 || (alignment != 0 && !std::has_single_bit(alignment))) return nullptr;

  release_finished();
  RawMemory memory = try_memory(device, kind, bytes, alignment);
  if (!memory) {
    release_spare_memory(nullptr);
    if (release_after_waiting()) memory = try_memory(device, kind, bytes, alignment);
  }
  std::byte* start = memory.get();
  return memory ? list_allocation({{start, bytes, kind, device, context}, std::move(memory), bytes}) : nullptr;
}

void deallocate(void* pointer) {
  if (pointer != nullptr) release_allocation(unlist_allocation(pointer));
}

void* list_allocation(OwnedAllocation block) {
  std::byte* start = block.allocation.start;
  auto& table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.by_start.emplace(start, std::move(block));
  return start;
}

OwnedAllocation unlist_allocation(void* pointer) {
  auto& table = immortal<Table>();
  std::unique_lock lock(table.mutex);
  auto entry = table.by_start.extract(pointer);
  lock.unlock();
  if (!entry) throw_bad_free(pointer);
  return std::move(entry.mapped());
}

void release_allocation(OwnedAllocation block) {
  // Any queued kernel might reach it through a stored pointer.
  std::vector<EventPtr> users = Graph().unfinished_work();
  release_after(std::move(users), std::move(block.memory), block.capacity);
  limit_deferred_memory();
}

std::optional<Allocation> find_allocation(const void* pointer) {
  auto& table = immortal<Table>();
  const std::shared_lock lock(table.mutex);
  auto after = table.by_start.upper_bound(pointer);
  if (after == table.by_start.begin()) return std::nullopt;
  const Allocation& allocation = (--after)->second.allocation;
  if (!std::less<const void*>()(pointer, allocation.start + allocation.bytes)) return std::nullopt;
  return allocation;
}

} // namespace spoke::core
