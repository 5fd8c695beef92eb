// Makes allocations that migrate, moves them, and brings them back to the host.
#include "runtime/core/migrants.hpp"

#include "runtime/core/device_times.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/opencl/device.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

using opencl::Contents;

/// Makes the deliveries whose copies have finished.
void deliver(Migrant& migrant) {
  // Asked from the last to the first, so that none is seen to have finished without those that it followed.
  std::vector<Migrant::Delivery> due;
  for (std::size_t i = migrant.deliveries.size(); i-- > 0;) {
    Migrant::Delivery& delivery = migrant.deliveries[i];
    if (delivery.stream->has_reached(delivery.position)) due.push_back(std::move(delivery));
  }
  std::erase_if(migrant.deliveries, [](const Migrant::Delivery& delivery) { return !delivery.staged; });
  for (; !due.empty(); due.pop_back()) std::memcpy(due.back().to, due.back().staged.get(), due.back().bytes);
}

/// Whether the host may know that a command which used it has finished.
bool is_due(const Migrant& migrant) {
  return migrant.on_device &&
         std::ranges::any_of(migrant.uses, [](const Migrant::Use& use) { return use.stream->has_reached(use.first); });
}

/// For each stream, how far it must come before all that is due can move.
std::map<Stream*, std::uint64_t> last_uses(const Migrants& migrants) {
  std::map<Stream*, std::uint64_t> positions;
  for (const Migrant* migrant : migrants.away)
    if (is_due(*migrant))
      for (const Migrant::Use& use : migrant->uses)
        if (!use.stream->has_reached(use.last)) positions[use.stream] = std::max(positions[use.stream], use.last);
  return positions;
}

} // namespace

void Migrants::note_away(Migrant& migrant) {
  away.insert(&migrant);
  any_away = true;
}

opencl::CommandQueue& Migrants::courier(const Device& device) {
  return couriers_.try_emplace(&device, device.driver(), false).first->second;
}

void Migrants::finish_moves() {
  for (; !unfinished_.empty(); unfinished_.erase(unfinished_.begin())) (*unfinished_.begin())->finish();
}

template <class Move> void Migrants::move_each(std::span<Migrant* const> migrants, Move move) {
  std::exception_ptr failure;
  try {
    for (Migrant* migrant : migrants) {
      opencl::CommandQueue& queue = courier(*migrant->device);
      unfinished_.insert(&queue);
      move(*migrant, queue);
    }
  } catch (const Error&) {
    failure = std::current_exception();
  }
  finish_moves();
  if (failure) std::rethrow_exception(failure);
}

void Migrants::move_to_device(std::span<Migrant* const> migrants) {
  move_each(migrants, [&](Migrant& migrant, opencl::CommandQueue& queue) {
    if (migrant.on_device) return;
    const TraceSpan span("move to device", [&] { return std::to_string(migrant.bytes) + " bytes"; });
    for (const Migrant::Delivery& delivery : migrant.deliveries) delivery.stream->wait_until(delivery.position);
    deliver(migrant);
    const DeviceSpan timed(queue, *migrant.device, "shared memory to device", migrant.bytes, false);
    queue.hand_to_device(migrant.start, migrant.bytes);
    migrant.on_device = true;
    note_away(migrant);
  });
}

void Migrants::move_to_host(std::span<Migrant* const> migrants) {
  move_each(migrants, [&](Migrant& migrant, opencl::CommandQueue& queue) {
    const TraceSpan span("move to host", [&] { return std::to_string(migrant.bytes) + " bytes"; });
    for (const Migrant::Use& use : migrant.uses) use.stream->wait_until(use.last);
    const DeviceSpan timed(queue, *migrant.device, "shared memory to host",
                           migrant.changed_on_device ? migrant.bytes : 0, false);
    queue.hand_to_host(migrant.start, migrant.bytes,
                       migrant.changed_on_device ? Contents::changed : Contents::unchanged);
    migrant.on_device = migrant.changed_on_device = false;
    migrant.uses.clear();
  });
}

// Both hold the lock throughout, or a kernel could be told of an allocation that is missing from the table.
void* allocate_migrant(const Device& device, MemoryKind kind, std::size_t bytes, std::size_t padded) {
  auto& migrants = immortal<Migrants>();
  opencl::Memory& memory = device.driver().memory();
  const std::lock_guard lock(migrants.mutex);
  opencl::CommandQueue& queue = migrants.courier(device);
  void* start = memory.allocate(kind, padded, bytes);
  if (start == nullptr) return nullptr;
  try {
    queue.hand_to_host(start, bytes, Contents::undefined);
    queue.finish();
  } catch (const Error& error) {
    memory.free(start);
    if (error.kind() == ErrorKind::memory_allocation) return nullptr;
    throw;
  }
  migrants.by_start.emplace(start, Migrant{&device, static_cast<std::byte*>(start), bytes, padded});
  return start;
}

void free_migrant(void* start) {
  auto& migrants = immortal<Migrants>();
  const std::lock_guard lock(migrants.mutex);
  const auto entry = migrants.by_start.extract(start);
  migrants.away.erase(&entry.mapped());
  entry.mapped().device->driver().memory().free(start);
}

void return_migrants() {
  auto& migrants = immortal<Migrants>();
  if (!migrants.any_away.load(std::memory_order_acquire) || opencl::drivers_abandoned()) [[likely]]
    return;
  std::unique_lock lock(migrants.mutex);
  // Other threads can go on launching during what is usually all of the waiting.
  if (const auto positions = last_uses(migrants); !positions.empty()) {
    lock.unlock();
    for (const auto& [stream, position] : positions) stream->wait_until(position);
    lock.lock();
  }
  std::vector<Migrant*> due;
  for (Migrant* migrant : migrants.away) {
    deliver(*migrant);
    if (is_due(*migrant)) due.push_back(migrant);
  }
  migrants.move_to_host(due);
  std::erase_if(migrants.away, [](const Migrant* migrant) { return migrant->is_at_rest(); });
  migrants.any_away = !migrants.away.empty();
}

} // namespace spoke::core
