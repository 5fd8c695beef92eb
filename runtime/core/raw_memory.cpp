// Owned memory of a device or of the host, with no entry in the allocation table.
#include "runtime/core/raw_memory.hpp"

#include "runtime/core/host_blocks.hpp"
#include "runtime/core/large_allocations.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/opencl/device.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <atomic>

namespace spoke::core {
namespace {

constexpr std::size_t base_alignment = opencl::Memory::alignment;
constexpr std::size_t huge_page = std::size_t{2} << 20;

std::uint64_t host_capacity() {
  static const std::uint64_t bytes = [] {
    struct sysinfo about{};
    return sysinfo(&about) == 0 ? (std::uint64_t{about.totalram} + about.totalswap) * about.mem_unit : UINT64_MAX / 4;
  }();
  return bytes;
}

/// Linux promises more memory than it has, and ends the process when that is touched. So keep count.
class HostBudget {
public:
  static bool take(std::size_t bytes) {
    if (used_.fetch_add(bytes) + bytes <= host_capacity()) return true;
    used_ -= bytes;
    return false;
  }
  static void give_back(std::size_t bytes) { used_ -= bytes; }

private:
  static inline std::atomic<std::uint64_t> used_{0};
};

std::uint64_t largest_allocation(const Device* device) {
  if (device == nullptr) return host_capacity();
  const Capabilities& has = device->capabilities();
  return is_large_allocation(*device, has.global_bytes) ? has.global_bytes : has.max_allocation_bytes;
}

bool migrates(const Device* device, MemoryKind kind) {
  return device != nullptr && kind != MemoryKind::device && device->capabilities().migrates_memory();
}

void* take_block(const Device* device, MemoryKind kind, std::size_t used, std::size_t bytes) {
  if (device == nullptr) return take_host_block(base_alignment, bytes);
  return migrates(device, kind) ? allocate_migrant(*device, kind, used, bytes)
                                : device->driver().memory().allocate(kind, bytes, used);
}

void free_block(const Device* device, MemoryKind kind, void* block, std::size_t bytes) {
  if (device == nullptr)
    free_host_block(block, bytes);
  else if (migrates(device, kind))
    free_migrant(block);
  else
    device->driver().memory().free(block);
}

std::byte* align_up(void* pointer, std::size_t alignment) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  return static_cast<std::byte*>(pointer) + (alignment - address % alignment) % alignment;
}

/// Streaming through large arrays misses the TLB far less on huge pages, and first touching them is quicker.
void prefer_huge_pages(std::byte* start, std::size_t bytes) {
  if (bytes < 2 * huge_page) return;
  std::byte* first = align_up(start, huge_page);
  madvise(first, (start + bytes - first) / huge_page * huge_page, MADV_HUGEPAGE);
}

} // namespace

RawMemory try_memory(const Device* device, MemoryKind kind, std::size_t bytes, std::size_t alignment) {
  const std::uint64_t limit = std::min(largest_allocation(device), UINT64_MAX / 4);
  alignment = std::max(alignment, base_alignment);
  if (bytes > limit || alignment > limit) return nullptr;
  // Spoke looks pointers up, and one past the end must not be taken for the start of the next allocation.
  const bool guards_end = device != nullptr && bytes + alignment <= limit;
  const std::size_t padded = (bytes + alignment - (guards_end ? 0 : 1)) / base_alignment * base_alignment;

  const bool in_host_memory = device == nullptr || device->capabilities().type == DeviceType::cpu;
  const std::size_t counted = in_host_memory || migrates(device, kind) ? padded : 0;
  if (!HostBudget::take(counted)) return nullptr;
  void* block = nullptr;
  try {
    const bool is_aligned = device != nullptr && alignment <= device->driver().memory().granted_alignment();
    block = take_block(device, kind, is_aligned ? bytes : bytes + alignment - base_alignment, padded);
  } catch (...) {
    HostBudget::give_back(counted);
    throw;
  }
  if (block == nullptr) {
    HostBudget::give_back(counted);
    return nullptr;
  }
  std::byte* start = align_up(block, alignment);
  if (in_host_memory) prefer_huge_pages(start, bytes);
  const bool is_large = device != nullptr && is_large_allocation(*device, padded);
  RawMemory memory(start, [device, kind, block, padded, counted, is_large](std::byte*) {
    if (is_large) forget_large_allocation(block);
    free_block(device, kind, block, padded);
    HostBudget::give_back(counted);
  });
  return !is_large || admit_large_allocation(*device, block, padded) ? memory : nullptr;
}

RawMemory require_memory(const Device* device, MemoryKind kind, std::size_t bytes, std::size_t alignment) {
  if (RawMemory memory = try_memory(device, kind, bytes, alignment)) return memory;
  const std::string place = device != nullptr ? "'" + device->capabilities().name + "'" : "the host";
  const std::uint64_t promised = device != nullptr ? device->capabilities().max_allocation_bytes : host_capacity();
  const std::string advice = bytes > promised
                                 ? "the most at once is " + describe_bytes(promised) + ", so split the data"
                                 : "memory has run out, so free some or use less";
  throw Error(ErrorKind::memory_allocation,
              "cannot allocate " + describe_bytes(bytes) + " on " + place + ": " + advice);
}

} // namespace spoke::core
