// Checks a launch's arguments and shape, and runs it with only the memory that it declared.
#include "tests/strict/layer/allocations.hpp"
#include "tests/strict/layer/buffers.hpp"
#include "tests/strict/layer/dialects.hpp"
#include "tests/strict/layer/large_allocations.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <bit>
#include <cstring>
#include <map>
#include <span>

namespace strict {
namespace {

struct Argument {
  std::size_t bytes = sizeof(void*), local_bytes = 0;
  const void* pointer = nullptr;
  cl_mem buffer = nullptr;
};

struct Kernel {
  std::string name;
  /// Local memory that the kernel declares itself.
  cl_ulong local_bytes = 0;
  std::map<cl_uint, Argument> arguments{};
  std::map<cl_kernel_exec_info, std::vector<const void*>> listed{};
  std::set<Kind> indirect_kinds{};
};

std::map<cl_kernel, Kernel>& kernels() { return immortal<std::map<cl_kernel, Kernel>>(); }

cl_kernel create(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = driver.clCreateKernel(program, name, status);
  if (kernel == nullptr) return nullptr;
  cl_ulong local_bytes = 0;
  driver.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, nullptr);
  const Lock lock;
  kernels()[kernel] = {name, local_bytes};
  return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
  const Lock lock;
  Argument argument;
  (value != nullptr ? argument.bytes : argument.local_bytes) = bytes;
  if (value != nullptr && bytes == sizeof(cl_mem)) {
    std::memcpy(static_cast<void*>(&argument.buffer), value, bytes);
    if (!is_live_buffer(argument.buffer)) argument.buffer = nullptr;
  }
  const cl_int status = driver.clSetKernelArg(kernel, index, bytes, value);
  if (status == CL_SUCCESS) kernels()[kernel].arguments[index] = argument;
  return status;
}

cl_int set_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const Lock lock;
  if (pointer != nullptr && find_allocation(pointer) == nullptr)
    refuse("argument ", index, " of ", kernels()[kernel].name, ", ", pointer, ", is in no live allocation");
  const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status == CL_SUCCESS) kernels()[kernel].arguments[index] = {.pointer = pointer};
  return status;
}

cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info name, std::size_t bytes, const void* value) {
  const Lock lock;
  Kernel& kernel = kernels()[handle];
  if (value == nullptr || bytes == 0) refuse("the value is empty");
  if (name > CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && !vendor().has("cl_intel_unified_shared_memory"))
    refuse("the setting ", name, " is not offered");
  const bool yes = *static_cast<const cl_bool*>(value) != 0;
  const auto allow = [&](Kind kind) {
    if (yes)
      kernel.indirect_kinds.insert(kind);
    else
      kernel.indirect_kinds.erase(kind);
  };
  switch (name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS:
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL: {
    const std::span pointers(static_cast<const void* const*>(value), bytes / sizeof(void*));
    kernel.listed[name].assign(pointers.begin(), pointers.end());
    traffic.declared_pointers += pointers.size();
    break;
  }
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    if (yes) refuse("system-wide SVM is not offered");
    break;
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL: allow(Kind::host_usm); break;
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL: allow(Kind::device_usm); break;
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL: allow(Kind::shared_usm); break;
  default: refuse("the setting ", name, " is not offered");
  }
  return CL_SUCCESS;
}

void check_arguments(const Kernel& kernel) {
  std::size_t bytes = 0, local_bytes = kernel.local_bytes;
  for (const auto& [index, argument] : kernel.arguments) {
    // A struct's alignment is not known here, so its size stands for it, up to that of a pointer.
    const std::size_t alignment = std::size_t{1} << std::min(std::countr_zero(argument.bytes), 3);
    bytes = (bytes + alignment - 1) / alignment * alignment + argument.bytes;
    local_bytes += argument.local_bytes;
    if (argument.buffer != nullptr) require_unmapped(argument.buffer);
  }
  if (bytes > vendor().argument_bytes)
    refuse(kernel.name, " has ", bytes, " bytes of arguments, over the limit of ", vendor().argument_bytes);
  if (local_bytes > vendor().local_bytes)
    refuse(kernel.name, " has ", local_bytes, " bytes of local memory, over the limit of ", vendor().local_bytes);
}

void check_group(const Kernel& kernel, std::span<const std::size_t> global, const std::size_t* local) {
  std::size_t items = 1;
  for (std::size_t d = 0; d < global.size(); ++d) {
    if (global[d] == 0 && vendor().version < 210) refuse("the range of ", kernel.name, " is empty");
    if (local == nullptr) continue;
    if (local[d] == 0 || local[d] > vendor().group_extents[d])
      refuse(kernel.name, " has a group extent of ", local[d], " in dimension ", d, ", where the limit is ",
             vendor().group_extents[d]);
    if (global[d] % local[d] != 0 && !vendor().non_uniform_groups)
      refuse(kernel.name, " has non-uniform groups: ", local[d], " does not divide ", global[d]);
    items *= local[d];
  }
  if (items > vendor().group_size)
    refuse(kernel.name, " has groups of ", items, " work-items, over the limit of ", vendor().group_size);
}

std::set<Allocation*> declared_by(const Kernel& kernel) {
  std::set<Allocation*> declared;
  const auto declare = [&](const void* pointer) {
    if (pointer == nullptr) return;
    Allocation* allocation = find_allocation(pointer);
    if (allocation == nullptr) refuse(kernel.name, " is given ", pointer, ", which is in no live allocation");
    declared.insert(allocation);
  };
  for (const auto& [index, argument] : kernel.arguments) declare(argument.pointer);
  for (const auto& [name, pointers] : kernel.listed) std::ranges::for_each(pointers, declare);
  for (Allocation* allocation : all_allocations())
    if (kernel.indirect_kinds.contains(allocation->kind)) declared.insert(allocation);
  return declared;
}

cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint count, const cl_event* waits,
              cl_event* event) {
  const Command command(queue, count, waits, event);
  const Kernel& kernel = kernels()[handle];
  if (dimensions < 1 || dimensions > 3 || global == nullptr) refuse(kernel.name, " has no range of 1 to 3 dimensions");
  check_arguments(kernel);
  check_group(kernel, {global, dimensions}, local);
  std::set<Allocation*> declared = declared_by(kernel);
  for (const auto& [index, argument] : kernel.arguments)
    if (argument.buffer != nullptr && storage_of(argument.buffer) != nullptr)
      declared.insert(storage_of(argument.buffer));
  for (const Allocation* allocation : declared) require_unmapped(command, *allocation, 0, allocation->bytes, false);
  check_large_allocations_of(handle, declared);

  ++traffic.launches;
  const auto enqueue = [&] {
    const Launch below(handle, dimensions, offset, global, local);
    return command.enqueued(driver.clEnqueueNDRangeKernel(queue, handle, below.dimensions, below.offset, below.global,
                                                          below.local, count, waits, event));
  };
  if (all_allocations().empty()) return enqueue();
  // Protection is the same for all threads, so only one kernel can run under it at a time.
  command.wait_for_turn();
  const RunningKernel running(kernel.name, std::move(declared));
  const cl_int status = enqueue();
  driver.clFinish(queue);
  return status;
}

} // namespace

void check_launches(Calls& calls) {
  calls.clCreateKernel = create;
  calls.clSetKernelArg = set_argument;
  calls.clSetKernelArgSVMPointer = calls.clSetKernelArgMemPointerINTEL = set_pointer;
  calls.clSetKernelExecInfo = set_exec_info;
  calls.clEnqueueNDRangeKernel = launch;
}

} // namespace strict
