// Owned memory of a device or of the host, with no entry in the allocation table.
#include "runtime/core/raw_memory.hpp"

#include "runtime/opencl/device.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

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
  return device != nullptr ? device->capabilities().max_allocation_bytes : host_capacity();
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
  const std::size_t padded = (bytes + alignment - 1) / base_alignment * base_alignment;

  opencl::Memory* driver = device != nullptr ? &device->driver().memory() : nullptr;
  const bool in_host_memory = device == nullptr || device->capabilities().is_host();
  const std::size_t counted = in_host_memory ? padded : 0;
  if (!HostBudget::take(counted)) return nullptr;
  void* block = driver != nullptr ? driver->allocate(kind, padded) : std::aligned_alloc(base_alignment, padded);
  if (block == nullptr) {
    HostBudget::give_back(counted);
    return nullptr;
  }
  std::byte* start = align_up(block, alignment);
  if (in_host_memory) prefer_huge_pages(start, bytes);
  return {start, [driver, block, counted](std::byte*) {
            if (driver != nullptr)
              driver->free(block);
            else
              std::free(block);
            HostBudget::give_back(counted);
          }};
}

RawMemory require_memory(const Device* device, MemoryKind kind, std::size_t bytes, std::size_t alignment) {
  if (RawMemory memory = try_memory(device, kind, bytes, alignment)) return memory;
  const std::string place = device != nullptr ? "'" + device->capabilities().name + "'" : "the host";
  const std::string advice =
      bytes > largest_allocation(device)
          ? "the most at once is " + describe_bytes(largest_allocation(device)) + ", so split the data"
          : "memory has run out, so free some or use less";
  throw Error(ErrorKind::memory_allocation,
              "cannot allocate " + describe_bytes(bytes) + " on " + place + ": " + advice);
}

} // namespace spoke::core
