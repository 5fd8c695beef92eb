// Allocations over the limit that Intel's GPU driver reports.
#include "runtime/core/large_allocations.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/probe.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/quirks.hpp"
#include "spirv/manifest.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

namespace spoke::core {
namespace {

struct Table {
  std::mutex mutex;
  std::map<std::uintptr_t, std::size_t> bytes_by_start;
  std::atomic<bool> is_empty{true};
};

/// With 32-bit offsets the mark lands elsewhere.
bool kernels_reach_end(const Device& device, void* start, std::size_t bytes) {
  std::optional<opencl::Kernel> kernel;
  try {
    kernel.emplace(opencl::Program::from_source(device.driver(),
                                                "kernel void mark(global ulong* words, ulong at) { words[at] = at; }",
                                                std::string("-w ") + opencl::quirks::large_allocation_option),
                   "mark");
  } catch (const Error& error) {
    if (!opencl::is_refusal_to_build(error)) throw;
    return false;
  }
  const std::uint64_t last = bytes / sizeof last - 1;
  std::uint64_t* const end = static_cast<std::uint64_t*>(start) + last;
  std::uint64_t found = 0;
  opencl::CommandQueue queue(device.driver(), false);
  queue.copy(end, &found, sizeof found);
  kernel->begin_arguments(false);
  kernel->set_pointer(0, start);
  kernel->set_value(1, last, sizeof last);
  queue.launch(*kernel, 1, {1, 1, 1}, {1, 1, 1});
  queue.copy(&found, end, sizeof found);
  queue.finish();
  return found == last;
}

} // namespace

bool is_large_allocation(const Device& device, std::size_t bytes) {
  const Capabilities& has = device.capabilities();
  return bytes > has.max_allocation_bytes && opencl::quirks::grants_large_allocations(has);
}

bool admit_large_allocation(const Device& device, void* start, std::size_t bytes) {
  // A driver's limit may be lower than 4 GiB, and an allocation between the two shows less.
  const char* question = bytes > std::size_t{1} << 32 ? "allocations over 4 GiB" : "allocations over the limit";
  if (remembered(device, question, [&] { return kernels_reach_end(device, start, bytes) ? 1U : 0U; }) == 0)
    return false;
  auto& table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.bytes_by_start.emplace(reinterpret_cast<std::uintptr_t>(start), bytes);
  table.is_empty = false;
  return true;
}

void forget_large_allocation(const void* start) {
  auto& table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.bytes_by_start.erase(reinterpret_cast<std::uintptr_t>(start));
  table.is_empty = table.bytes_by_start.empty();
}

bool reaches_large_allocation(const Launch& launch, const spirv::Manifest& manifest,
                              std::span<const Requirement> requirements, const Device& device) {
  if (!opencl::quirks::grants_large_allocations(device.capabilities())) return false;
  // A buffer may have no memory yet.
  for (const Requirement& use : requirements)
    if (is_large_allocation(device, use.buffer->bytes())) return true;
  auto& table = immortal<Table>();
  if (table.is_empty) return false;
  if (manifest.has(spirv::Feature::indirect_access)) return true;

  const std::lock_guard lock(table.mutex);
  return std::ranges::any_of(manifest.arguments, [&](const spirv::Argument& argument) {
    if (argument.kind != spirv::ArgumentKind::pointer) return false;
    std::uintptr_t address = 0;
    std::memcpy(&address, launch.closure.data() + argument.offset, sizeof address);
    return std::ranges::any_of(table.bytes_by_start,
                               [&](const auto& entry) { return address - entry.first <= entry.second; });
  });
}

} // namespace spoke::core
