// A short list of freed blocks, for programs that make the same buffers again and again.
#include "runtime/core/host_blocks.hpp"

#include "runtime/core/immortal.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>

namespace spoke::core {
namespace {

constexpr std::size_t least_bytes = std::size_t{128} << 10, most_kept_bytes = std::size_t{512} << 20, most_blocks = 32;

struct Kept {
  struct Block {
    void* start;
    std::size_t bytes;
  };

  void free_oldest() {
    bytes -= blocks.back().bytes;
    std::free(blocks.back().start);
    blocks.pop_back();
  }

  std::mutex mutex;
  /// The latest first.
  std::deque<Block> blocks;
  std::size_t bytes = 0;
};

} // namespace

void* take_host_block(std::size_t alignment, std::size_t bytes) {
  if (bytes < least_bytes) return std::aligned_alloc(alignment, bytes);
  auto& kept = immortal<Kept>();
  const std::lock_guard lock(kept.mutex);
  if (const auto found = std::ranges::find(kept.blocks, bytes, &Kept::Block::bytes); found != kept.blocks.end()) {
    void* block = found->start;
    kept.bytes -= bytes;
    kept.blocks.erase(found);
    return block;
  }
  // The program has moved on to other sizes, so what is kept must not add to its peak.
  for (const std::size_t before = kept.bytes; !kept.blocks.empty() && before - kept.bytes < bytes;) kept.free_oldest();
  return std::aligned_alloc(alignment, bytes);
}

void free_host_block(void* block, std::size_t bytes) {
  if (bytes < least_bytes || bytes > most_kept_bytes) return std::free(block);
  auto& kept = immortal<Kept>();
  const std::lock_guard lock(kept.mutex);
  kept.blocks.push_front({block, bytes});
  kept.bytes += bytes;
  while (kept.bytes > most_kept_bytes || kept.blocks.size() > most_blocks) kept.free_oldest();
}

} // namespace spoke::core
