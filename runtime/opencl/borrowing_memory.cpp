// Adds to USM or SVM the buffers that a range of addresses stands for: the program's own, and those over host memory
// that a device uses in place.
//
// Bytes are still read and written through the buffer wherever a device with its own memory would need a copy. A driver
// that shares the memory sees that both places are one and does nothing, and any other gives right results.
#include "runtime/opencl/blocks.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/opencl/memory.hpp"

#include <sys/mman.h>

#include <atomic>

namespace spoke::opencl {
namespace {

class BorrowingMemory final : public Memory {
public:
  BorrowingMemory(Device& device, std::unique_ptr<Memory> pointers)
      : context_(device.context().handle()), pointers_(std::move(pointers)) {}

  void* borrow(const void* host, std::size_t bytes, bool writable) override {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(host) % cache_line;
    const std::size_t whole_lines = (lead + bytes + cache_line - 1) / cache_line * cache_line;
    cl_int status = CL_SUCCESS;
    Handle<_cl_mem> buffer(clCreateBuffer(context_,
                                          CL_MEM_USE_HOST_PTR | (writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
                                          whole_lines, static_cast<char*>(const_cast<void*>(host)) - lead, &status));
    if (!buffer) return nullptr;
    auto* start = static_cast<std::byte*>(adopt(std::move(buffer), whole_lines));
    return start != nullptr ? start + lead : nullptr;
  }

  void* adopt(Handle<_cl_mem> buffer, std::size_t bytes) override {
    has_stand_ins_ = true;
    std::byte* start = add_stand_in(context_, std::move(buffer), bytes);
    note_change();
    return start;
  }

  bool is_stand_in(const void* pointer) const override { return borrowed(pointer).has_value(); }

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes, cl_event* event) override {
    if ((borrowed(to) || borrowed(from)) && find_block(context_, to) && find_block(context_, from))
      copy_between_blocks(queue, to, from, bytes, event);
    else if (const std::optional<Block> target = borrowed(to))
      check(
          clEnqueueWriteBuffer(queue, target->buffer, CL_FALSE, target->offset_of(to), bytes, from, 0, nullptr, event),
          "clEnqueueWriteBuffer");
    else if (const std::optional<Block> source = borrowed(from))
      check(clEnqueueReadBuffer(queue, source->buffer, CL_FALSE, source->offset_of(from), bytes, to, 0, nullptr, event),
            "clEnqueueReadBuffer");
    else
      pointers_->copy(queue, to, from, bytes, event);
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
            cl_event* event) override {
    const std::optional<Block> block = borrowed(to);
    if (!block) return pointers_->fill(queue, to, pattern, bytes, event);
    check(clEnqueueFillBuffer(queue, block->buffer, pattern.data(), pattern.size(), block->offset_of(to), bytes, 0,
                              nullptr, event),
          "clEnqueueFillBuffer");
  }

  void set_argument(cl_kernel kernel, unsigned index, const void* pointer) override {
    const std::optional<Block> block = borrowed(pointer);
    if (!block) return pointers_->set_argument(kernel, index, pointer);
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void*>(&block->buffer)), "clSetKernelArg");
  }

  void allow_indirect_access(cl_kernel kernel) override { pointers_->allow_indirect_access(kernel); }

  SplitPointer split(const void* pointer) const override {
    const std::optional<Block> block = borrowed(pointer);
    return block ? SplitPointer{block->start, block->offset_of(pointer)} : pointers_->split(pointer);
  }

  bool is_foreign(const void* pointer) const override { return pointers_->is_foreign(pointer); }

  std::shared_lock<std::shared_mutex> hold_frees_back() override { return pointers_->hold_frees_back(); }
  void hand_to_device(cl_command_queue queue, void* start, std::size_t bytes) override {
    pointers_->hand_to_device(queue, start, bytes);
  }
  void hand_to_host(cl_command_queue queue, void* start, std::size_t bytes, Contents contents) override {
    pointers_->hand_to_host(queue, start, bytes, contents);
  }

private:
  /// No command takes both a buffer and device memory, but a buffer over an allocation is that allocation.
  void copy_between_blocks(cl_command_queue queue, void* to, const void* from, std::size_t bytes,
                           cl_event* event) const {
    const Block target = *find_block(context_, to), source = *find_block(context_, from);
    const auto buffer_of = [&](const Block& block) {
      return block.buffer != nullptr ? share(block.buffer) : buffer_over(context_, block.start, block.bytes, true);
    };
    check(clEnqueueCopyBuffer(queue, buffer_of(source).get(), buffer_of(target).get(), source.offset_of(from),
                              target.offset_of(to), bytes, 0, nullptr, event),
          "clEnqueueCopyBuffer");
  }

  void* allocate_from_driver(MemoryKind kind, std::size_t bytes, std::size_t) override {
    return pointers_->allocate(kind, bytes);
  }

  void free_to_driver(void* pointer) override {
    const std::optional<Block> block = borrowed(pointer);
    if (!block) return pointers_->free(pointer);
    remove_block(block->start);
    Release{}(block->buffer);
    munmap(block->start, block->bytes);
  }

  std::optional<Block> borrowed(const void* pointer) const {
    const std::optional<Block> block = has_stand_ins_ ? find_block(context_, pointer) : std::nullopt;
    return block && block->buffer != nullptr ? block : std::nullopt;
  }

  cl_context context_;
  std::unique_ptr<Memory> pointers_;
  std::atomic<bool> has_stand_ins_{false};
};

} // namespace

std::unique_ptr<Memory> make_borrowing_memory(Device& device, std::unique_ptr<Memory> pointers) {
  return std::make_unique<BorrowingMemory>(device, std::move(pointers));
}

} // namespace spoke::opencl
