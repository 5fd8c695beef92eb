// Memory behind pointers on plain OpenCL 1.2: each allocation is a buffer that a range of host addresses stands for.
#include "runtime/opencl/blocks.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/memory.hpp"
#include "runtime/opencl/quirks.hpp"
#include "spirv/round_up.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace spoke::opencl {
namespace {

using Buffer = Handle<_cl_mem>;

/// CUDA's, so that its allocations too start where their buffers do.
constexpr std::size_t address_alignment = 256;

/// A device allocation's addresses have no memory behind them, so a stray use by the host faults.
std::byte* take_addresses(std::size_t bytes, bool with_memory) {
  if (with_memory)
    return static_cast<std::byte*>(std::aligned_alloc(address_alignment, round_up(bytes, address_alignment)));
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start != MAP_FAILED ? static_cast<std::byte*>(start) : nullptr;
}

void write(cl_command_queue queue, cl_mem to, std::size_t offset, const void* from, std::size_t bytes,
           cl_event* event) {
  check(clEnqueueWriteBuffer(queue, to, CL_FALSE, offset, bytes, from, 0, nullptr, event), "clEnqueueWriteBuffer");
}

void read(cl_command_queue queue, void* to, cl_mem from, std::size_t offset, std::size_t bytes, cl_event* event) {
  check(clEnqueueReadBuffer(queue, from, CL_FALSE, offset, bytes, to, 0, nullptr, event), "clEnqueueReadBuffer");
}

class BufferMemory final : public Memory {
public:
  explicit BufferMemory(Device& device)
      : context_(device.context().handle()), capacity_(device.capabilities().global_bytes),
        largest_(device.capabilities().max_allocation_bytes), is_exact_(quirks::is_simulator(device.capabilities())),
        anchor_(allocate_anchor()) {}

  void* adopt(Buffer buffer, std::size_t bytes) override {
    std::byte* start = add_stand_in(context_, std::move(buffer), bytes);
    if (start != nullptr) used_ += bytes + 1;
    note_change();
    return start;
  }

  std::size_t granted_alignment() const override { return address_alignment; }

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes, cl_event* event) override {
    const std::optional<Block> target = find_block(context_, to), source = find_block(context_, from);
    if (target && source)
      check(clEnqueueCopyBuffer(queue, source->buffer, target->buffer, source->offset_of(from), target->offset_of(to),
                                bytes, 0, nullptr, event),
            "clEnqueueCopyBuffer");
    else if (target)
      write(queue, target->buffer, target->offset_of(to), from, bytes, event);
    else if (source)
      read(queue, to, source->buffer, source->offset_of(from), bytes, event);
    else
      copy_within_host(queue, static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, event);
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
            cl_event* event) override {
    const Block block = block_of(to);
    check(clEnqueueFillBuffer(queue, block.buffer, pattern.data(), pattern.size(), block.offset_of(to), bytes, 0,
                              nullptr, event),
          "clEnqueueFillBuffer");
  }

  void set_argument(cl_kernel kernel, unsigned index, const void* pointer) override {
    cl_mem buffer = pointer != nullptr ? block_of(pointer).buffer : nullptr;
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void*>(&buffer)), "clSetKernelArg");
  }

  /// All that a kernel can reach here is among its arguments.
  void allow_indirect_access(cl_kernel) override {}

  bool is_foreign(const void* pointer) const override { return !find_block(context_, pointer); }

  SplitPointer split(const void* pointer) const override {
    if (const std::optional<Block> block = find_block(context_, pointer))
      return {block->start, block->offset_of(pointer), block->bytes};
    return {pointer != nullptr ? anchor_ : nullptr, reinterpret_cast<std::uintptr_t>(pointer)};
  }

  void hand_to_device(cl_command_queue queue, void* start, std::size_t bytes) override {
    const DriverTurn turn;
    write(queue, block_of(start).buffer, 0, start, bytes, nullptr);
  }

  void hand_to_host(cl_command_queue queue, void* start, std::size_t bytes, Contents contents) override {
    const DriverTurn turn;
    if (contents == Contents::changed) read(queue, start, block_of(start).buffer, 0, bytes, nullptr);
  }

private:
  void* allocate_from_driver(MemoryKind kind, std::size_t bytes, std::size_t used) override {
    const DriverTurn turn;
    // Drivers find room for a buffer only at its first use, which is too late to return null.
    cl_int status = CL_SUCCESS;
    const bool fits = used_.fetch_add(bytes) + bytes <= capacity_;
    Buffer buffer(fits ? clCreateBuffer(context_, CL_MEM_READ_WRITE, is_exact_ ? used : bytes, nullptr, &status)
                       : nullptr);
    const bool has_host_copy = kind != MemoryKind::device;
    std::byte* start = buffer ? take_addresses(bytes, has_host_copy) : nullptr;
    if (start != nullptr)
      add_block({start, bytes, context_, buffer.release(), has_host_copy});
    else
      used_ -= bytes;
    return start;
  }

  void free_to_driver(void* pointer) override {
    const Block block = remove_block(pointer);
    Release{}(block.buffer);
    if (block.has_host_copy)
      std::free(pointer);
    else
      munmap(pointer, block.bytes);
    used_ -= block.bytes;
  }

  Block block_of(const void* pointer) const {
    if (const std::optional<Block> block = find_block(context_, pointer)) return *block;
    throw Error(ErrorKind::invalid, "a command uses memory that is not a live allocation of its device");
  }

  /// OpenCL 1.2 has no such command, so the bytes pass through a buffer, which the driver keeps until it is done.
  void copy_within_host(cl_command_queue queue, std::byte* to, const std::byte* from, std::size_t bytes,
                        cl_event* event) const {
    const std::size_t piece = std::min({bytes, largest_, std::size_t{16} << 20});
    cl_int status = CL_SUCCESS;
    const Buffer passage(clCreateBuffer(context_, CL_MEM_READ_WRITE, piece, nullptr, &status));
    check(status, "clCreateBuffer");
    for (std::size_t done = 0; done < bytes; done += piece) {
      const std::size_t now = std::min(piece, bytes - done);
      write(queue, passage.get(), 0, from + done, now, nullptr);
      read(queue, to + done, passage.get(), 0, now, done + now == bytes ? event : nullptr);
    }
  }

  cl_context context_;
  std::size_t capacity_, largest_;
  /// Padding would hide an overrun from a driver that looks for them.
  bool is_exact_;
  std::atomic<std::size_t> used_{0};
  void* anchor_;
};

} // namespace

std::unique_ptr<Memory> make_buffer_memory(Device& device) { return std::make_unique<BufferMemory>(device); }

} // namespace spoke::opencl
