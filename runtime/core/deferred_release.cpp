// Keeps objects until the work that uses them has finished.
#include "runtime/core/deferred_release.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/stream.hpp"

#include <list>

namespace spoke::core {
namespace {

constexpr std::size_t most_deferred_bytes = std::size_t{256} << 20;

struct Kept {
  std::vector<EventPtr> events;
  std::shared_ptr<const void> object;
  std::size_t bytes;
};

struct Deferred {
  std::mutex mutex;
  std::list<Kept> kept;
};

std::atomic<std::size_t> kept_count{0}, kept_bytes{0};

bool is_unused(Kept& kept) {
  while (!kept.events.empty() && poll(*kept.events.back()) == Status::complete) kept.events.pop_back();
  return kept.events.empty();
}

/// Looks at entries until `patience` of them were still in use, and moves those to the back.
void release(std::size_t patience) {
  auto& deferred = immortal<Deferred>();
  for (std::size_t left = kept_count; left > 0 && patience > 0; --left) {
    std::list<Kept> one;
    std::unique_lock lock(deferred.mutex);
    if (deferred.kept.empty()) return;
    one.splice(one.end(), deferred.kept, deferred.kept.begin());
    lock.unlock();
    if (is_unused(one.front())) {
      --kept_count;
      kept_bytes -= one.front().bytes;
      continue;
    }
    --patience;
    lock.lock();
    deferred.kept.splice(deferred.kept.end(), one);
  }
}

} // namespace

void release_after(std::vector<EventPtr> events, std::shared_ptr<const void> object, std::size_t bytes) {
  auto& deferred = immortal<Deferred>();
  const std::lock_guard lock(deferred.mutex);
  deferred.kept.push_back({std::move(events), std::move(object), bytes});
  ++kept_count;
  kept_bytes += bytes;
}

void release_finished() {
  if (kept_count.load(std::memory_order_relaxed) != 0) release(4);
}

void release_all_finished() { release(SIZE_MAX); }

bool release_after_waiting() {
  if (kept_count == 0) return false;
  for (const EventPtr& tail : Stream::unfinished_tails()) tail->stream->wait(*tail);
  release_all_finished();
  return true;
}

void limit_deferred_memory() {
  release_finished();
  if (kept_bytes > most_deferred_bytes) release_after_waiting();
}

} // namespace spoke::core
