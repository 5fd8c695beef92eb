// Keeps freed blocks for the queue that freed them.
#include "runtime/core/ordered_memory.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/memory.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/recording.hpp"

#include <algorithm>
#include <list>

namespace spoke::core {
namespace {

constexpr std::size_t most_spares = 256;

struct Spare {
  const Queue* queue;
  OwnedAllocation block;
};

struct Spares {
  std::mutex mutex;
  /// The latest first.
  std::list<Spare> blocks;
  std::size_t bytes = 0;

  void move_to(std::list<Spare>& taken, std::list<Spare>::iterator spare) {
    bytes -= spare->block.capacity;
    taken.splice(taken.end(), blocks, spare);
  }
};

} // namespace

void* allocate_in_order(Queue& queue, std::size_t bytes, std::size_t alignment) {
  Recording::refuse("allocate in a queue's order");
  auto& spares = immortal<Spares>();
  std::unique_lock lock(spares.mutex);
  const auto found = std::ranges::find_if(spares.blocks, [&](const Spare& spare) {
    const std::size_t capacity = spare.block.capacity;
    return spare.queue == &queue && bytes <= capacity && bytes >= capacity - capacity / 4 &&
           (alignment == 0 || reinterpret_cast<std::uintptr_t>(spare.block.allocation.start) % alignment == 0);
  });
  std::list<Spare> taken;
  if (found != spares.blocks.end()) spares.move_to(taken, found);
  lock.unlock();
  if (taken.empty()) return allocate(queue.context(), &queue.device(), MemoryKind::device, bytes, alignment);
  taken.front().block.allocation.bytes = bytes;
  return list_allocation(std::move(taken.front().block));
}

void deallocate_in_order(Queue& queue, void* pointer) {
  Recording::refuse("free in a queue's order");
  if (pointer == nullptr) return;
  OwnedAllocation block = unlist_allocation(pointer);
  const Allocation& freed = block.allocation;
  if (!queue.options().in_order || freed.kind != MemoryKind::device || freed.device != &queue.device() ||
      freed.context != queue.context())
    return release_allocation(std::move(block));

  auto& spares = immortal<Spares>();
  std::list<Spare> evicted;
  std::unique_lock lock(spares.mutex);
  spares.bytes += block.capacity;
  spares.blocks.push_front({&queue, std::move(block)});
  while (spares.blocks.size() > most_spares || spares.bytes > queue.device().capabilities().global_bytes / 8)
    spares.move_to(evicted, std::prev(spares.blocks.end()));
  lock.unlock();
  for (Spare& spare : evicted) release_allocation(std::move(spare.block));
}

bool release_spare_memory(const Queue* queue) {
  auto& spares = immortal<Spares>();
  std::list<Spare> taken;
  std::unique_lock lock(spares.mutex);
  for (auto next = spares.blocks.begin(); next != spares.blocks.end();)
    if (const auto spare = next++; queue == nullptr || spare->queue == queue) spares.move_to(taken, spare);
  lock.unlock();
  for (Spare& spare : taken) release_allocation(std::move(spare.block));
  return !taken.empty();
}

} // namespace spoke::core
