// Keeps track of who owns each allocation.
#include "runtime/cuda/model/memory.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/ordered_memory.hpp"
#include "runtime/cuda/model/stream.hpp"
#include "spirv/round_up.hpp"

#include <algorithm>

namespace spoke::cuda {
namespace {

constexpr std::size_t alignment = 256, pitch_alignment = 512;

struct Pool {
  Gpu& gpu;
  bool is_default = false;
  std::uint64_t used = 0, most_used = 0, release_threshold = 0;
  std::array<int, 3> reuse{1, 1, 1};
};

struct Block {
  std::shared_ptr<void> memory;
  const Context* owner;
  const Gpu* gpu;
  MemoryKind kind;
  std::size_t bytes;
  std::shared_ptr<Pool> pool;
};

struct Table {
  /// Guards the pools' counts too.
  std::mutex mutex;
  std::map<const void*, Block> blocks;
  std::map<const std::byte*, std::size_t> registered;
  std::map<int, void*> default_pools, current_pools;
  Handles<Pool, invalid_value> pools;
};

Table& table() { return core::immortal<Table>(); }

struct Release {
  void operator()(void* pointer) const {
    queue != nullptr ? core::deallocate_in_order(*queue, pointer) : core::deallocate(pointer);
  }

  /// Set if it is freed in a stream's order.
  core::Queue* queue = nullptr;
};

std::shared_ptr<void> add_block(Gpu& gpu, MemoryKind kind, std::size_t bytes, std::shared_ptr<Pool> pool,
                                core::Queue* in_order_of = nullptr) {
  if (bytes == 0) return nullptr;
  const std::shared_ptr<void> memory(in_order_of != nullptr
                                         ? core::allocate_in_order(*in_order_of, bytes, alignment)
                                         : core::allocate(gpu.core_context, &gpu.device, kind, bytes, alignment),
                                     Release());
  require(memory != nullptr, out_of_memory);
  const Context* owner = &current_context();
  const std::lock_guard lock(table().mutex);
  if (pool) pool->most_used = std::max(pool->most_used, pool->used += bytes);
  table().blocks[memory.get()] = {memory, owner, &gpu, kind, bytes, std::move(pool)};
  return memory;
}

/// The memory goes back with the result, once all work that was submitted by then has finished.
Block remove_block(void* pointer, bool is_pinned) {
  const std::lock_guard lock(table().mutex);
  const auto found = table().blocks.find(pointer);
  require(found != table().blocks.end() && (found->second.kind == MemoryKind::host) == is_pinned);
  Block block = std::move(table().blocks.extract(found).mapped());
  if (block.pool) block.pool->used -= block.bytes;
  return block;
}

enum PoolAttribute : std::uint8_t { first_reuse = 1, threshold = 4, reserved_now, reserved_most, used_now, used_most };

} // namespace

void* allocate(MemoryKind kind, std::size_t bytes) { return add_block(current_gpu(), kind, bytes, nullptr).get(); }

void free_memory(void* pointer, bool is_pinned) {
  Gpu& gpu = current_context().gpu;
  if (pointer == nullptr) return gpu.check();
  const Block block = remove_block(pointer, is_pinned);
  gpu.synchronise();
}

void free_all_of(const Context& context) {
  std::vector<Block> owned;
  const std::lock_guard lock(table().mutex);
  std::erase_if(table().blocks, [&](const auto& entry) {
    if (entry.second.owner != &context) return false;
    if (entry.second.pool) entry.second.pool->used -= entry.second.bytes;
    owned.push_back(entry.second);
    return true;
  });
}

std::size_t allocate_rows(void** pointer, std::size_t row_bytes, std::size_t rows) {
  const std::size_t pitch = round_up(row_bytes, pitch_alignment);
  std::size_t bytes = 0;
  require(pitch >= row_bytes && !__builtin_mul_overflow(pitch, rows, &bytes), out_of_memory);
  out(pointer) = allocate(MemoryKind::device, bytes);
  return pitch;
}

void memory_info(std::size_t* available, std::size_t* total) {
  const Gpu& gpu = current_gpu();
  std::size_t left = gpu.device.capabilities().global_bytes;
  if (total != nullptr) *total = left;
  const std::lock_guard lock(table().mutex);
  for (const auto& [start, block] : table().blocks)
    if (block.kind != MemoryKind::host && block.gpu == &gpu) left -= std::min(left, block.bytes);
  if (available != nullptr) *available = left;
}

void register_host(void* pointer, std::size_t bytes) {
  current_gpu();
  require(pointer != nullptr && bytes != 0);
  require(!region_of(pointer), already_registered);
  const auto* start = static_cast<const std::byte*>(pointer);
  const std::lock_guard lock(table().mutex);
  const auto next = table().registered.lower_bound(start);
  require(next == table().registered.end() || static_cast<std::size_t>(next->first - start) >= bytes,
          already_registered);
  table().registered[start] = bytes;
}

void unregister_host(void* pointer) {
  current_gpu().synchronise();
  const std::lock_guard lock(table().mutex);
  require(table().registered.erase(static_cast<const std::byte*>(pointer)) != 0, not_registered);
}

void* mapped_address(void* host) {
  const std::optional<Region> region = region_of(host);
  require(region && region->kind != MemoryKind::device);
  if (!core::find_allocation(host) && !current_gpu().device.capabilities().system_pointers)
    throw Failure{not_supported,
                  "this device's kernels cannot reach registered memory; allocate it with cudaHostAlloc"};
  return host;
}

std::optional<Region> region_of(const void* pointer) {
  if (const std::optional<core::Allocation> found = core::find_allocation(pointer)) {
    const auto owner = std::ranges::find(gpus(), found->device, [](const Gpu* gpu) { return &gpu->device; });
    return Region{found->start, found->bytes, found->kind, owner != gpus().end() ? (*owner)->ordinal : 0};
  }
  const auto* address = static_cast<const std::byte*>(pointer);
  const std::lock_guard lock(table().mutex);
  auto after = table().registered.upper_bound(address);
  if (after == table().registered.begin()) return std::nullopt;
  const auto& [start, bytes] = *--after;
  if (static_cast<std::size_t>(address - start) >= bytes) return std::nullopt;
  return Region{const_cast<std::byte*>(start), bytes, MemoryKind::host, 0};
}

void* default_pool(int ordinal) {
  Gpu& gpu = gpu_at(ordinal);
  const std::lock_guard lock(table().mutex);
  void*& pool = table().default_pools[ordinal];
  if (pool == nullptr) pool = table().pools.add(std::make_shared<Pool>(gpu, true));
  return pool;
}

void* current_pool(int ordinal) {
  void* fallback = default_pool(ordinal);
  const std::lock_guard lock(table().mutex);
  void* chosen = table().current_pools[ordinal];
  return table().pools.find(chosen) ? chosen : fallback;
}

void set_current_pool(int ordinal, void* pool) {
  require(&table().pools.get(pool)->gpu == &gpu_at(ordinal));
  const std::lock_guard lock(table().mutex);
  table().current_pools[ordinal] = pool;
}

void* create_pool(const PoolProperties* properties) {
  constexpr int on_device = 1;
  require(properties != nullptr);
  require(properties->handle_types == 0 && properties->location_type == on_device, not_supported);
  return table().pools.add(std::make_shared<Pool>(gpu_at(properties->location)));
}

void destroy_pool(void* pool) {
  require(!table().pools.get(pool)->is_default);
  table().pools.remove(pool);
}

void trim_pool(void* pool) {
  table().pools.get(pool);
  core::release_spare_memory(nullptr);
}

void get_pool_attribute(void* handle, int attribute, void* value) {
  const std::shared_ptr<Pool> pool = table().pools.get(handle);
  require(attribute >= first_reuse && attribute <= used_most);
  const std::lock_guard lock(table().mutex);
  if (attribute < threshold)
    out(static_cast<int*>(value)) = pool->reuse[attribute - first_reuse];
  else
    out(static_cast<std::uint64_t*>(value)) = attribute == threshold ? pool->release_threshold
                                              : attribute == reserved_now || attribute == used_now ? pool->used
                                                                                                   : pool->most_used;
}

void set_pool_attribute(void* handle, int attribute, const void* value) {
  const std::shared_ptr<Pool> pool = table().pools.get(handle);
  require(value != nullptr && ((attribute >= first_reuse && attribute <= threshold) || attribute == reserved_most ||
                               attribute == used_most));
  const std::lock_guard lock(table().mutex);
  if (attribute < threshold)
    pool->reuse[attribute - first_reuse] = *static_cast<const int*>(value);
  else if (attribute == threshold)
    pool->release_threshold = *static_cast<const std::uint64_t*>(value);
  else
    pool->most_used = pool->used;
}

// In a capture, the graph's operations keep the memory, so it has the same address at each launch.
void* allocate_in_stream(std::size_t bytes, void* pool, void* handle) {
  const std::shared_ptr<Stream> stream = stream_for(handle);
  const std::shared_ptr<Pool> source = table().pools.get(pool != nullptr ? pool : current_pool(stream->gpu.ordinal));
  const bool is_ordered = &source->gpu == &stream->gpu && !stream->capture();
  const std::shared_ptr<void> memory =
      add_block(source->gpu, MemoryKind::device, bytes, source, is_ordered ? &stream->queue() : nullptr);
  stream->run({Operation::allocation, [memory](Stream&) {}});
  return memory.get();
}

void free_in_stream(void* pointer, void* handle) {
  const std::shared_ptr<Stream> stream = stream_for(handle);
  if (pointer == nullptr) return;
  std::shared_ptr<void> memory = remove_block(pointer, false).memory;
  if (memory.use_count() == 1 && !stream->capture()) std::get_deleter<Release>(memory)->queue = &stream->queue();
  stream->run({Operation::release, [memory = std::move(memory)](Stream&) {}});
}

} // namespace spoke::cuda
