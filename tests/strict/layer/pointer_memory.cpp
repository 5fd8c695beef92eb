// The SVM and USM calls, which the layer carries out itself.
#include "tests/strict/layer/large_allocations.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <bit>
#include <cstring>

namespace strict {
namespace {

void* allocate_checked(cl_context context, Kind kind, std::size_t bytes, cl_uint alignment, cl_int* status,
                       const cl_mem_properties_intel* properties = nullptr) {
  const Lock lock;
  if (bytes == 0) refuse("an allocation cannot be empty");
  if (alignment != 0 && !std::has_single_bit(alignment)) refuse("the alignment ", alignment, " is no power of two");
  if (!lifts_size_limit(properties)) check_allocation_size(context, bytes);
  void* start = allocate(kind, bytes, alignment);
  report(status, start != nullptr ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
  return start;
}

void* allocate_svm(cl_context context, cl_svm_mem_flags flags, std::size_t bytes, cl_uint alignment) {
  const bool fine = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  if (fine && (vendor().svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0)
    refuse("CL_MEM_SVM_FINE_GRAIN_BUFFER is not offered");
  if ((flags & CL_MEM_SVM_ATOMICS) != 0 && (vendor().svm & CL_DEVICE_SVM_ATOMICS) == 0)
    refuse("CL_MEM_SVM_ATOMICS is not offered");
  return allocate_checked(context, fine ? Kind::fine_svm : Kind::coarse_svm, bytes, alignment, nullptr);
}

void* allocate_host(cl_context context, const cl_mem_properties_intel* properties, std::size_t bytes, cl_uint alignment,
                    cl_int* status) {
  return allocate_checked(context, Kind::host_usm, bytes, alignment, status, properties);
}

template <Kind kind>
void* allocate_usm(cl_context context, cl_device_id, const cl_mem_properties_intel* properties, std::size_t bytes,
                   cl_uint alignment, cl_int* status) {
  return allocate_checked(context, kind, bytes, alignment, status, properties);
}

void free_svm(cl_context, void* start) {
  if (start != nullptr) release(start);
}

cl_int free_usm(cl_context context, void* start) {
  free_svm(context, start);
  return CL_SUCCESS;
}

Allocation& allocation_holding(const void* pointer, std::size_t bytes) {
  Allocation* allocation = find_allocation(pointer);
  if (allocation == nullptr) refuse(pointer, " is in no live allocation");
  if (bytes > allocation->bytes - allocation->offset_of(pointer))
    refuse(bytes, " bytes from byte ", allocation->offset_of(pointer), " run past the end of ", *allocation);
  return *allocation;
}

/// One side of a copy or fill, open for as long as this lives.
class Operand {
public:
  Operand(const Command& command, const void* pointer, std::size_t bytes, bool writes) {
    if (pointer == nullptr) refuse("a pointer is null");
    if (find_allocation(pointer) == nullptr) return;
    allocation_ = &allocation_holding(pointer, bytes);
    if (allocation_->kind == Kind::coarse_svm)
      require_unmapped(command, *allocation_, allocation_->offset_of(pointer), bytes, writes);
    open_for_copy(*allocation_);
  }
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  ~Operand() {
    if (allocation_ != nullptr) protect_for_host(*allocation_);
  }

  bool is_on_device() const { return allocation_ != nullptr && allocation_->is_on_device(); }

private:
  const Allocation* allocation_ = nullptr;
};

cl_int copy(cl_command_queue queue, cl_bool blocking, void* to, const void* from, std::size_t bytes, cl_uint count,
            const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  const auto first = reinterpret_cast<std::uintptr_t>(to), second = reinterpret_cast<std::uintptr_t>(from);
  if (std::max(first, second) - std::min(first, second) < bytes) refuse("the source and the destination overlap");
  command.wait_for_turn();
  {
    const Operand destination(command, to, bytes, true), source(command, from, bytes, false);
    std::memcpy(to, from, bytes);
    if (destination.is_on_device())
      (source.is_on_device() ? traffic.copied_on_device : traffic.copied_to_device) += bytes;
    else
      (source.is_on_device() ? traffic.copied_to_host : traffic.copied_on_host) += bytes;
  }
  return command.done(blocking != 0);
}

cl_int fill(cl_command_queue queue, void* to, const void* pattern, std::size_t pattern_bytes, std::size_t bytes,
            cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  if (!std::has_single_bit(pattern_bytes) || pattern_bytes > 128) refuse("no pattern has ", pattern_bytes, " bytes");
  if (bytes % pattern_bytes != 0 || reinterpret_cast<std::uintptr_t>(to) % pattern_bytes != 0)
    refuse("the address and the size must be multiples of the pattern's ", pattern_bytes, " bytes");
  allocation_holding(to, bytes);
  command.wait_for_turn();
  {
    const Operand destination(command, to, bytes, true);
    if (bytes != 0) std::memcpy(to, pattern, pattern_bytes);
    for (std::size_t filled = pattern_bytes; filled < bytes; filled *= 2)
      std::memcpy(static_cast<char*>(to) + filled, to, std::min(filled, bytes - filled));
  }
  return command.done(false);
}

cl_int map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer, std::size_t bytes,
           cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  if (bytes == 0) refuse("a map cannot be empty");
  Allocation& allocation = allocation_holding(pointer, bytes);
  command.wait_for_turn();
  if (allocation.kind == Kind::coarse_svm) {
    const bool writable = flags != CL_MAP_READ;
    require_unmapped(command, allocation, allocation.offset_of(pointer), bytes, writable);
    if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0) {
      open_for_copy(allocation);
      poison(pointer, bytes);
    } else {
      traffic.mapped_to_host += bytes;
    }
    allocation.mappings.push_back({allocation.offset_of(pointer), bytes, writable, command.moment()});
    protect_for_host(allocation);
  }
  return command.done(blocking != 0);
}

cl_int unmap(cl_command_queue queue, void* pointer, cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  Allocation& allocation = allocation_holding(pointer, 0);
  command.wait_for_turn();
  if (allocation.kind == Kind::coarse_svm) {
    const auto found = std::ranges::find(allocation.mappings, allocation.offset_of(pointer), &Mapping::offset);
    if (found == allocation.mappings.end())
      refuse("no map starts at byte ", allocation.offset_of(pointer), " of ", allocation);
    if (!command.follows(found->moment)) refuse("it does not wait for the map of ", allocation, " on another queue");
    if (found->writable) traffic.mapped_to_device += found->bytes;
    allocation.mappings.erase(found);
    allocation.last_unmap = command.moment();
    protect_for_host(allocation);
  }
  return command.done(false);
}

} // namespace

void check_pointer_memory(Calls& calls) {
  calls.clSVMAlloc = allocate_svm;
  calls.clSVMFree = free_svm;
  calls.clEnqueueSVMMap = map;
  calls.clEnqueueSVMUnmap = unmap;
  calls.clEnqueueSVMMemcpy = calls.clEnqueueMemcpyINTEL = copy;
  calls.clEnqueueSVMMemFill = calls.clEnqueueMemFillINTEL = fill;
  calls.clHostMemAllocINTEL = allocate_host;
  calls.clDeviceMemAllocINTEL = allocate_usm<Kind::device_usm>;
  calls.clSharedMemAllocINTEL = allocate_usm<Kind::shared_usm>;
  calls.clMemFreeINTEL = calls.clMemBlockingFreeINTEL = free_usm;
}

} // namespace strict
