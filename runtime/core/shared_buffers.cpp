// A buffer has only one address at a time, or the tuner would take two names for it to be different memory.
#include "runtime/core/shared_buffers.hpp"

#include "runtime/core/deferred_release.hpp"
#include "runtime/core/graph.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/memory.hpp"
#include "runtime/core/probe.hpp"
#include "runtime/opencl/blocks.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"

#include <cstring>
#include <map>

namespace spoke::core {
namespace {

struct Shared {
  std::mutex mutex;
  std::map<_cl_mem*, std::weak_ptr<std::byte>> addresses;
  std::map<const Device*, opencl::Kernel> address_finders;
};

/// Where a CPU's kernels find the buffer. Mapping it might give the address of a copy.
std::byte* storage_of(Shared& shared, const Device& device, _cl_mem* buffer) {
  if (!shared.address_finders.contains(&device)) {
    const auto program =
        build_probe(device, "kernel void find(global ulong* out, global char* data) { *out = (ulong)data; }", false);
    if (!program) throw Error(ErrorKind::feature_not_supported, "this driver does not tell where its buffers are");
    shared.address_finders.try_emplace(&device, *program, "find");
  }
  opencl::Kernel& kernel = shared.address_finders.at(&device);
  kernel.set_bytes(1, std::as_bytes(std::span(&buffer, 1)));
  std::byte* address = nullptr;
  std::memcpy(static_cast<void*>(&address), run_probe(device, kernel, {1, 1, 1}, 1, 2).data(), sizeof address);
  return address;
}

RawMemory make_address(Shared& shared, const Device& device, _cl_mem* buffer) {
  const auto unowned = [](void* address) { return RawMemory(static_cast<std::byte*>(address), [](std::byte*) {}); };
  if (device.capabilities().is_host())
    return {storage_of(shared, device, buffer),
            [kept = std::shared_ptr(opencl::share(buffer))](std::byte*) mutable { kept.reset(); }};
  // These two come from buffer_for().
  if (std::byte* own = opencl::start_of_block_for(buffer)) return unowned(own);
  opencl::Memory& memory = device.driver().memory();
  if (void* host = opencl::describe(buffer).host; host != nullptr && !memory.is_foreign(host)) return unowned(host);
  void* stand_in = memory.adopt(opencl::share(buffer), opencl::size_of(buffer));
  if (stand_in == nullptr) throw Error(ErrorKind::memory_allocation, "there are no addresses left for the buffer");
  return {static_cast<std::byte*>(stand_in), [&memory](std::byte* start) { memory.free(start); }};
}

} // namespace

BufferPart buffer_for(const Device& device, void* pointer, std::size_t bytes) {
  _cl_context* context = device.driver().context().handle();
  const std::optional<Allocation> around = find_allocation(pointer);
  if (!around || around->device->driver().context().handle() != context)
    throw Error(ErrorKind::invalid, "the pointer is not into a USM allocation of the queue's context");
  const std::size_t room = around->start + around->bytes - static_cast<std::byte*>(pointer);
  if (bytes > room)
    throw Error(ErrorKind::invalid,
                "the count needs " + describe_bytes(bytes) + ", but the allocation ends after " + describe_bytes(room));
  if (around->kind != MemoryKind::device && device.capabilities().migrates_memory())
    throw Error(ErrorKind::invalid,
                "this driver moves host and shared allocations about, so only one from malloc_device can be shared");

  const opencl::Block block =
      opencl::find_block(context, pointer).value_or(opencl::Block{around->start, around->bytes});
  if (block.buffer != nullptr) return {opencl::share(block.buffer), block.offset_of(pointer)};
  BufferPart part{opencl::buffer_over(context, block.start, block.bytes, true), block.offset_of(pointer)};
  auto& shared = immortal<Shared>();
  const std::lock_guard lock(shared.mutex);
  if (device.capabilities().is_host() && storage_of(shared, device, part.buffer.get()) != block.start)
    throw Error(ErrorKind::feature_not_supported, "this driver would give the buffer a copy of the allocation");
  return part;
}

std::shared_ptr<void> pointer_for(const Device& device, _cl_mem* buffer) {
  if (opencl::context_of(buffer) != device.driver().context().handle())
    throw Error(ErrorKind::invalid, "the buffer is of another context than the queue");
  const opencl::BufferDescription about = opencl::describe(buffer);
  auto& shared = immortal<Shared>();
  const std::lock_guard lock(shared.mutex);
  std::erase_if(shared.addresses, [](const auto& entry) { return entry.second.expired(); });
  RawMemory whole = shared.addresses[about.whole].lock();
  if (!whole) shared.addresses[about.whole] = whole = make_address(shared, device, about.whole);
  return {whole.get() + about.offset,
          [whole](void*) mutable { release_after(Graph().unfinished_work(), std::move(whole)); }};
}

} // namespace spoke::core
