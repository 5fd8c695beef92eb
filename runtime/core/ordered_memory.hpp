// Device memory that is allocated and freed in a queue's order. All of it is thread safe.
//
// What an in-order queue frees can serve its next allocation at once, as all later commands run after the last use.
#pragma once

#include <cstddef>

namespace spoke::core {

class Queue;

/// As allocate(). Other queues may use it after an event that follows this call.
void* allocate_in_order(Queue& queue, std::size_t bytes, std::size_t alignment = 0);
/// As deallocate(). All uses must come before this point of the queue.
void deallocate_in_order(Queue& queue, void* pointer);

/// Lets go of what is kept for one queue, or for all if that is null. Returns whether there was any.
bool release_spare_memory(const Queue* queue);

} // namespace spoke::core
