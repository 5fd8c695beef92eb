// Adds to USM the host memory that a device uses in place: a buffer over it, which a range of addresses stands for.
//
// Bytes are still read and written through the buffer wherever a device with its own memory would need a copy. A driver
// that shares the memory sees that both places are one and does nothing, and any other gives right results.
#include "runtime/opencl/blocks.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/memory.hpp"

#include <sys/mman.h>

namespace spoke::opencl {
namespace {

class BorrowingMemory final : public Memory {
public:
  BorrowingMemory(Device& device, std::unique_ptr<Memory> usm)
      : context_(device.context().handle()), usm_(std::move(usm)) {}

  void* borrow(const void* host, std::size_t bytes, bool writable) override {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(host) % cache_line;
    const std::size_t whole_lines = (lead + bytes + cache_line - 1) / cache_line * cache_line;
    cl_int status = CL_SUCCESS;
    Handle<_cl_mem> buffer(clCreateBuffer(context_,
                                          CL_MEM_USE_HOST_PTR | (writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
                                          whole_lines, static_cast<char*>(const_cast<void*>(host)) - lead, &status));
    if (!buffer) return nullptr;
    // One byte more, for a pointer past the end.
    void* start = mmap(nullptr, whole_lines + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    add_block({static_cast<std::byte*>(start), whole_lines + 1, context_, buffer.release()});
    note_change();
    return static_cast<std::byte*>(start) + lead;
  }

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes, cl_event* event) override {
    if (const std::optional<Block> target = borrowed(to))
      check(
          clEnqueueWriteBuffer(queue, target->buffer, CL_FALSE, target->offset_of(to), bytes, from, 0, nullptr, event),
          "clEnqueueWriteBuffer");
    else if (const std::optional<Block> source = borrowed(from))
      check(clEnqueueReadBuffer(queue, source->buffer, CL_FALSE, source->offset_of(from), bytes, to, 0, nullptr, event),
            "clEnqueueReadBuffer");
    else
      usm_->copy(queue, to, from, bytes, event);
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
            cl_event* event) override {
    const std::optional<Block> block = borrowed(to);
    if (!block) return usm_->fill(queue, to, pattern, bytes, event);
    check(clEnqueueFillBuffer(queue, block->buffer, pattern.data(), pattern.size(), block->offset_of(to), bytes, 0,
                              nullptr, event),
          "clEnqueueFillBuffer");
  }

  void set_argument(cl_kernel kernel, unsigned index, const void* pointer) override {
    const std::optional<Block> block = borrowed(pointer);
    if (!block) return usm_->set_argument(kernel, index, pointer);
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void*>(&block->buffer)), "clSetKernelArg");
  }

  void allow_indirect_access(cl_kernel kernel) override { usm_->allow_indirect_access(kernel); }

  SplitPointer split(const void* pointer) const override {
    const std::optional<Block> block = borrowed(pointer);
    return block ? SplitPointer{block->start, block->offset_of(pointer)} : usm_->split(pointer);
  }

  bool is_foreign(const void* pointer) const override { return usm_->is_foreign(pointer); }

private:
  void* allocate_from_driver(MemoryKind kind, std::size_t bytes, std::size_t) override {
    return usm_->allocate(kind, bytes);
  }

  void free_to_driver(void* pointer) override {
    const std::optional<Block> block = borrowed(pointer);
    if (!block) return usm_->free(pointer);
    remove_block(block->start);
    Release{}(block->buffer);
    munmap(block->start, block->bytes);
  }

  std::optional<Block> borrowed(const void* pointer) const {
    const std::optional<Block> block = find_block(context_, pointer);
    return block && block->buffer != nullptr ? block : std::nullopt;
  }

  cl_context context_;
  std::unique_ptr<Memory> usm_;
};

} // namespace

std::unique_ptr<Memory> make_borrowing_memory(Device& device) {
  return std::make_unique<BorrowingMemory>(device, make_usm_memory(device));
}

} // namespace spoke::opencl
