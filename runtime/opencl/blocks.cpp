// The live SVM and buffer allocations, by address.
#include "runtime/opencl/blocks.hpp"

#include <sys/mman.h>

#include <map>
#include <mutex>
#include <shared_mutex>

namespace spoke::opencl {
namespace {

struct Table {
  std::shared_mutex mutex;
  std::map<const void*, Block> by_start;
};

/// Never destroyed, as static destructors may still free memory.
Table& table() {
  static auto* blocks = new Table;
  return *blocks;
}

} // namespace

void add_block(const Block& block) {
  const std::lock_guard lock(table().mutex);
  table().by_start.emplace(block.start, block);
}

std::byte* add_stand_in(cl_context context, Handle<_cl_mem> buffer, std::size_t bytes) {
  void* start = mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  add_block({static_cast<std::byte*>(start), bytes + 1, context, buffer.release()});
  return static_cast<std::byte*>(start);
}

std::byte* start_of_block_for(cl_mem buffer) {
  const std::shared_lock lock(table().mutex);
  for (const auto& [start, block] : table().by_start)
    if (block.buffer == buffer) return block.start;
  return nullptr;
}

Block remove_block(void* start) {
  const std::lock_guard lock(table().mutex);
  return table().by_start.extract(start).mapped();
}

std::optional<Block> find_block(cl_context context, const void* pointer) {
  const std::shared_lock lock(table().mutex);
  auto after = table().by_start.upper_bound(pointer);
  if (after == table().by_start.begin()) return std::nullopt;
  const Block& block = (--after)->second;
  if (block.context != context || block.offset_of(pointer) >= block.bytes) return std::nullopt;
  return block;
}

std::vector<void*> block_starts(cl_context context) {
  std::vector<void*> starts;
  const std::shared_lock lock(table().mutex);
  for (const auto& [start, block] : table().by_start)
    if (block.context == context && block.buffer == nullptr) starts.push_back(block.start);
  return starts;
}

} // namespace spoke::opencl
