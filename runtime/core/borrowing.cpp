// Lets a GPU that has no memory of its own use a buffer's host memory in place.
#include "runtime/core/borrowing.hpp"

#include "runtime/core/probe.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/device.hpp"
#include "spirv/manifest.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

constexpr std::size_t cache_line = opencl::Memory::cache_line;

/// Nothing is read or written through the driver, so each side sees the other's change only if there is no copy.
bool is_used_in_place(const Device& device) {
  const std::optional<opencl::Program> program =
      build_probe(device, "kernel void step(global uint* words) { words[get_global_id(0)] += 7; }", false);
  if (!program) return false;
  opencl::Kernel kernel(*program, "step");

  // No better aligned than a buffer's memory need be.
  const RawMemory memory = require_memory(nullptr, MemoryKind::host, 2 * cache_line);
  const std::span words(reinterpret_cast<std::uint32_t*>(memory.get() + cache_line), cache_line / 4);
  std::ranges::fill(words, 0);
  const RawMemory stand_in = borrow(device, words.data(), words.size_bytes(), true, memory);
  if (!stand_in) return false;
  opencl::CommandQueue queue(device.driver(), false);
  kernel.begin_arguments(false);
  kernel.set_pointer(0, stand_in.get());
  for (const std::uint32_t value : {100, 200}) {
    std::ranges::fill(words, value);
    queue.launch(kernel, 1, {words.size(), 1, 1}, {1, 1, 1});
    queue.finish();
    if (std::ranges::count(words, value + 7) != std::ssize(words)) return false;
  }
  return true;
}

} // namespace

bool borrows_host_memory(const Device& device) {
  return device.capabilities().may_borrow_host_memory() &&
         remembered(device, "borrowing", [&] { return is_used_in_place(device) ? 1U : 0U; }) != 0;
}

bool can_use_borrowed_memory(const Launch& launch, const spirv::Manifest& manifest) {
  const auto holds_token = [&](std::uint32_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, launch.closure.data() + offset, sizeof word);
    return is_token(word);
  };
  return std::ranges::none_of(manifest.pointer_offsets, holds_token) &&
         std::ranges::none_of(manifest.arguments, [&](const spirv::Argument& argument) {
           return argument.kind == spirv::ArgumentKind::maybe_pointer && holds_token(argument.offset);
         });
}

bool is_whole_cache_lines(const void* host, std::size_t bytes) {
  return (reinterpret_cast<std::uintptr_t>(host) | bytes) % cache_line == 0;
}

RawMemory borrow(const Device& device, const void* host, std::size_t bytes, bool writable, RawMemory owner) {
  opencl::Memory& memory = device.driver().memory();
  auto* stand_in = static_cast<std::byte*>(memory.borrow(host, bytes, writable));
  if (stand_in == nullptr) return nullptr;
  return {stand_in, [&memory, owner = std::move(owner)](std::byte* start) { memory.free(start); }};
}

} // namespace spoke::core
