// Keeps buffers apart from the host's memory, as a GPU does: a map is a copy, and so is CL_MEM_USE_HOST_PTR.
// Only Intel's laptops use the host's memory in place, if it is whole cache lines. A buffer over SVM is that same
// memory.
#include "tests/strict/layer/buffers.hpp"

#include "tests/strict/layer/allocations.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <map>

namespace strict {
namespace {

struct BufferMap {
  void* pointer;
  std::size_t offset, bytes;
  bool writable;
};

struct Buffer {
  char* host = nullptr;
  bool is_in_place = false;
  /// The SVM that it was made over.
  Allocation* storage = nullptr;
  unsigned references = 1;
  std::vector<BufferMap> maps{};
};

std::map<cl_mem, Buffer>& buffers() { return immortal<std::map<cl_mem, Buffer>>(); }

Buffer& live(cl_mem buffer) {
  const auto found = buffers().find(buffer);
  if (found == buffers().end()) refuse(buffer, " is not a live buffer");
  return found->second;
}

void require_unmapped_range(cl_mem buffer, std::size_t offset, std::size_t bytes, bool writes) {
  for (const BufferMap& map : live(buffer).maps)
    if ((writes || map.writable) && offset < map.offset + map.bytes && map.offset < offset + bytes)
      refuse("the command reaches the buffer ", buffer, ", which is mapped");
}

/// Keeps the SVM under a buffer open until the command has run.
class OpenStorage {
public:
  OpenStorage(const Command& command, cl_command_queue queue, cl_mem buffer)
      : queue_(queue), storage_(live(buffer).storage) {
    if (storage_ == nullptr) return;
    strict::require_unmapped(command, *storage_, 0, storage_->bytes, true);
    command.wait_for_turn();
    open_for_copy(*storage_);
  }
  OpenStorage(const OpenStorage&) = delete;
  OpenStorage& operator=(const OpenStorage&) = delete;
  ~OpenStorage() {
    if (storage_ == nullptr) return;
    driver.clFinish(queue_);
    protect_for_host(*storage_);
  }

private:
  cl_command_queue queue_;
  const Allocation* storage_;
};

cl_mem create_over(Allocation& storage, cl_context context, cl_mem_flags flags, std::size_t bytes, void* host,
                   cl_int* status) {
  if (host != storage.start || bytes > storage.bytes) refuse("a buffer must lie at the start of ", storage);
  cl_mem buffer = driver.clCreateBuffer(context, flags, bytes, host, status);
  if (buffer != nullptr) buffers()[buffer] = {storage.start, true, &storage};
  return buffer;
}

cl_mem create(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
  check_allocation_size(context, bytes);
  const Lock lock;
  const bool uses_host = (flags & CL_MEM_USE_HOST_PTR) != 0;
  if (Allocation* storage = find_allocation(host); uses_host && storage != nullptr && storage->is_on_device())
    return create_over(*storage, context, flags, bytes, host, status);
  require_host_access(host, bytes, false);
  const bool is_in_place =
      uses_host && vendor().name == "intel-laptop" && (reinterpret_cast<std::uintptr_t>(host) | bytes) % 64 == 0;
  if (uses_host && !is_in_place) flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0) traffic.copied_to_device += bytes;
  cl_mem buffer = driver.clCreateBuffer(context, flags, bytes, host, status);
  if (buffer != nullptr) buffers()[buffer] = {uses_host ? static_cast<char*>(host) : nullptr, is_in_place};
  return buffer;
}

cl_mem create_part(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void* region, cl_int* status) {
  const Lock lock;
  if (live(whole).host != nullptr) refuse("the layer has no model of a part of a buffer over the host's memory");
  cl_mem part = driver.clCreateSubBuffer(whole, flags, type, region, status);
  if (part != nullptr) buffers()[part] = {};
  return part;
}

cl_int retain(cl_mem buffer) {
  const Lock lock;
  ++live(buffer).references;
  return driver.clRetainMemObject(buffer);
}

cl_int release_buffer(cl_mem buffer) {
  {
    const Lock lock;
    if (--live(buffer).references == 0) buffers().erase(buffer);
  }
  return driver.clReleaseMemObject(buffer);
}

bool is_same_memory(cl_mem buffer, std::size_t offset, const void* host) {
  return live(buffer).is_in_place && live(buffer).host + offset == host;
}

/// The layer's own pages may be closed at any time after the call, so a copy with them cannot be left running.
cl_bool must_block(cl_bool blocking, const void* host) { return blocking != 0 || find_allocation(host) != nullptr; }

cl_int read(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset, std::size_t bytes, void* to,
            cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  require_unmapped_range(buffer, offset, bytes, false);
  require_host_access(to, bytes, true);
  const OpenStorage storage(command, queue, buffer);
  if (!is_same_memory(buffer, offset, to)) traffic.copied_to_host += bytes;
  return command.enqueued(
      driver.clEnqueueReadBuffer(queue, buffer, must_block(blocking, to), offset, bytes, to, count, waits, event),
      blocking != 0);
}

cl_int write(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset, std::size_t bytes,
             const void* from, cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  require_unmapped_range(buffer, offset, bytes, true);
  require_host_access(from, bytes, false);
  const OpenStorage storage(command, queue, buffer);
  if (!is_same_memory(buffer, offset, from)) traffic.copied_to_device += bytes;
  return command.enqueued(
      driver.clEnqueueWriteBuffer(queue, buffer, must_block(blocking, from), offset, bytes, from, count, waits, event),
      blocking != 0);
}

cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, std::size_t from_offset, std::size_t to_offset,
            std::size_t bytes, cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  require_unmapped_range(from, from_offset, bytes, false);
  require_unmapped_range(to, to_offset, bytes, true);
  const OpenStorage source(command, queue, from), destination(command, queue, to);
  traffic.copied_on_device += bytes;
  return command.enqueued(
      driver.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, count, waits, event));
}

cl_int fill(cl_command_queue queue, cl_mem buffer, const void* pattern, std::size_t pattern_bytes, std::size_t offset,
            std::size_t bytes, cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  require_unmapped_range(buffer, offset, bytes, true);
  const OpenStorage storage(command, queue, buffer);
  return command.enqueued(
      driver.clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, offset, bytes, count, waits, event));
}

void* map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, std::size_t offset,
          std::size_t bytes, cl_uint count, const cl_event* waits, cl_event* event, cl_int* status) {
  const Command command(queue, count, waits, event);
  const bool writable = flags != CL_MAP_READ;
  require_unmapped_range(buffer, offset, bytes, writable);
  Buffer& record = live(buffer);
  if (record.storage != nullptr) refuse("the layer has no model of mapping a buffer over SVM");
  void* pointer = record.host != nullptr ? record.host + offset : allocate(Kind::host_usm, bytes, 0);
  const cl_int result = driver.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, pointer, count, waits, event);
  report(status, command.enqueued(result, blocking != 0));
  if (result != CL_SUCCESS) {
    if (record.host == nullptr && pointer != nullptr) release(pointer);
    return nullptr;
  }
  if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0)
    poison(pointer, bytes);
  else
    traffic.mapped_to_host += bytes;
  record.maps.push_back({pointer, offset, bytes, writable});
  return pointer;
}

cl_int unmap(cl_command_queue queue, cl_mem buffer, void* pointer, cl_uint count, const cl_event* waits,
             cl_event* event) {
  const Command command(queue, count, waits, event);
  Buffer& record = live(buffer);
  const auto found = std::ranges::find(record.maps, pointer, &BufferMap::pointer);
  if (found == record.maps.end()) refuse(pointer, " is not a map of the buffer ", buffer);
  command.wait_for_turn();
  if (found->writable) {
    const cl_int status =
        driver.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, found->offset, found->bytes, pointer, 0, nullptr, nullptr);
    if (status != CL_SUCCESS) return status;
    traffic.mapped_to_device += found->bytes;
  }
  record.maps.erase(found);
  if (record.host == nullptr) release(pointer);
  return command.done(false);
}

} // namespace

bool is_live_buffer(cl_mem buffer) { return buffers().contains(buffer); }

void require_unmapped(cl_mem buffer) { require_unmapped_range(buffer, 0, SIZE_MAX, true); }

Allocation* storage_of(cl_mem buffer) { return live(buffer).storage; }

void check_buffers(Calls& calls) {
  calls.clCreateBuffer = create;
  calls.clCreateSubBuffer = create_part;
  calls.clRetainMemObject = retain;
  calls.clReleaseMemObject = release_buffer;
  calls.clEnqueueReadBuffer = read;
  calls.clEnqueueWriteBuffer = write;
  calls.clEnqueueCopyBuffer = copy;
  calls.clEnqueueFillBuffer = fill;
  calls.clEnqueueMapBuffer = map;
  calls.clEnqueueUnmapMemObject = unmap;
}

} // namespace strict
