// Keeps objects until the work that uses them has finished, with no thread of its own.
#pragma once

#include "runtime/core/event.hpp"

#include <vector>

namespace spoke::core {

/// Only records it, so any lock may be held. `bytes` is how much memory the object stands for.
void release_after(std::vector<EventPtr> events, std::shared_ptr<const void> object, std::size_t bytes = 0);

// The rest may run users' destructors, so call them with no lock held.

/// Releases some of what is unused, in constant time for each. Next to free while nothing is kept.
void release_finished();
/// Releases all of it.
void release_all_finished();

/// First waits for whatever a device is working on, but not for host tasks. Returns whether anything was kept.
bool release_after_waiting();

/// Waits if a lot is kept, so that a loop that allocates, launches and frees cannot run far ahead of the device.
void limit_deferred_memory();

} // namespace spoke::core
