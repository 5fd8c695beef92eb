// What all ways of providing memory have in common, and the choice among them.
#include "runtime/opencl/memory.hpp"

#include "runtime/opencl/device.hpp"
#include "runtime/opencl/error.hpp"

#include <algorithm>
#include <atomic>

namespace spoke::opencl {
namespace {

std::atomic<std::uint64_t> current_generation{1};

} // namespace

void* Memory::allocate(MemoryKind kind, std::size_t bytes, std::size_t used) {
  void* pointer = allocate_from_driver(kind, bytes, std::clamp<std::size_t>(used, 1, bytes));
  note_change();
  return pointer;
}

void Memory::free(void* pointer) {
  if (drivers_abandoned()) return;
  free_to_driver(pointer);
  note_change();
}

void Memory::note_change() { ++current_generation; }

std::uint64_t Memory::generation() { return current_generation.load(std::memory_order_acquire); }

void* Memory::allocate_anchor() {
  if (void* anchor = allocate(MemoryKind::device, alignment)) return anchor;
  throw Error(ErrorKind::memory_allocation, "the OpenCL driver cannot allocate any memory");
}

SplitPointer Memory::split_at(const void* anchor, const void* pointer) const {
  if (pointer == nullptr || !is_foreign(pointer)) return {pointer, 0};
  return {anchor, reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(anchor)};
}

std::unique_ptr<Memory> make_memory(Device& device) {
  const Capabilities& has = device.capabilities();
  if (has.pointer_memory == PointerMemory::buffers) return make_buffer_memory(device);
  auto pointers = has.pointer_memory == PointerMemory::usm ? make_usm_memory(device) : make_svm_memory(device);
  return has.is_host() ? std::move(pointers) : make_borrowing_memory(device, std::move(pointers));
}

} // namespace spoke::opencl
