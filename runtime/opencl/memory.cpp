// Memory behind pointers, through Intel's USM extension or SVM.
#include "runtime/opencl/memory.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/device.hpp"

#include <atomic>
#include <map>

namespace spoke::opencl {
namespace {

std::atomic<std::uint64_t> current_generation{1};

class UsmMemory final : public Memory {
public:
  explicit UsmMemory(Device& device) : device_(device), context_(device.context().handle()) {}

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes, cl_event* event) override {
    check(copy_(queue, CL_FALSE, to, from, bytes, 0, nullptr, event), "clEnqueueMemcpyINTEL");
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
            cl_event* event) override {
    check(fill_(queue, to, pattern.data(), pattern.size(), bytes, 0, nullptr, event), "clEnqueueMemFillINTEL");
  }

  void set_argument(cl_kernel kernel, unsigned index, const void* pointer) override {
    check(set_argument_(kernel, index, pointer), "clSetKernelArgMemPointerINTEL");
  }

  void allow_indirect_access(cl_kernel kernel) override {
    if (device_.capabilities().is_host()) return;
    const cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind :
         {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
          CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      check(clSetKernelExecInfo(kernel, kind, sizeof yes, &yes), "clSetKernelExecInfo");
  }

private:
  void* allocate_from_driver(MemoryKind kind, std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    void* pointer = kind == MemoryKind::host ? allocate_host_(context_, nullptr, bytes, alignment, &status)
                    : kind == MemoryKind::device
                        ? allocate_device_(context_, device_.id(), nullptr, bytes, alignment, &status)
                        : allocate_shared_(context_, device_.id(), nullptr, bytes, alignment, &status);
    return status == CL_SUCCESS ? pointer : nullptr;
  }

  void free_to_driver(void* pointer) override { free_(context_, pointer); }

  template <class Function> Function find(const char* name) const {
    return reinterpret_cast<Function>(device_.context().extension_function(name));
  }

  Device& device_;
  cl_context context_;
  clHostMemAllocINTEL_fn allocate_host_ = find<clHostMemAllocINTEL_fn>("clHostMemAllocINTEL");
  clDeviceMemAllocINTEL_fn allocate_device_ = find<clDeviceMemAllocINTEL_fn>("clDeviceMemAllocINTEL");
  clSharedMemAllocINTEL_fn allocate_shared_ = find<clSharedMemAllocINTEL_fn>("clSharedMemAllocINTEL");
  clMemFreeINTEL_fn free_ = find<clMemFreeINTEL_fn>("clMemFreeINTEL");
  clEnqueueMemcpyINTEL_fn copy_ = find<clEnqueueMemcpyINTEL_fn>("clEnqueueMemcpyINTEL");
  clEnqueueMemFillINTEL_fn fill_ = find<clEnqueueMemFillINTEL_fn>("clEnqueueMemFillINTEL");
  clSetKernelArgMemPointerINTEL_fn set_argument_ =
      find<clSetKernelArgMemPointerINTEL_fn>("clSetKernelArgMemPointerINTEL");
};

/// The live SVM allocations of all devices, since a kernel may reach any of its context.
struct SvmAllocations {
  std::mutex mutex;
  std::map<void*, cl_context> contexts;
};

SvmAllocations& svm_allocations() {
  static auto* allocations = new SvmAllocations;
  return *allocations;
}

class SvmMemory final : public Memory {
public:
  explicit SvmMemory(Device& device) : capabilities_(device.capabilities()), context_(device.context().handle()) {}

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes, cl_event* event) override {
    check(clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, bytes, 0, nullptr, event), "clEnqueueSVMMemcpy");
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
            cl_event* event) override {
    check(clEnqueueSVMMemFill(queue, to, pattern.data(), pattern.size(), bytes, 0, nullptr, event),
          "clEnqueueSVMMemFill");
  }

  void set_argument(cl_kernel kernel, unsigned index, const void* pointer) override {
    check(clSetKernelArgSVMPointer(kernel, index, pointer), "clSetKernelArgSVMPointer");
  }

  void allow_indirect_access(cl_kernel kernel) override {
    if (capabilities_.is_host()) return;
    std::vector<void*> pointers;
    const std::lock_guard lock(svm_allocations().mutex);
    for (const auto& [pointer, context] : svm_allocations().contexts)
      if (context == context_) pointers.push_back(pointer);
    if (pointers.empty()) return;
    check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, pointers.size() * sizeof(void*),
                              static_cast<const void*>(pointers.data())),
          "clSetKernelExecInfo");
  }

private:
  void* allocate_from_driver(MemoryKind kind, std::size_t bytes) override {
    // Fine-grained memory lives on the host's side of a GPU's bus, so device memory is coarse-grained.
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (kind != MemoryKind::device)
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER | (capabilities_.concurrent_atomics ? CL_MEM_SVM_ATOMICS : 0);
    void* pointer = clSVMAlloc(context_, flags, bytes, alignment);
    const std::lock_guard lock(svm_allocations().mutex);
    if (pointer != nullptr) svm_allocations().contexts.emplace(pointer, context_);
    return pointer;
  }

  void free_to_driver(void* pointer) override {
    const std::lock_guard lock(svm_allocations().mutex);
    svm_allocations().contexts.erase(pointer);
    clSVMFree(context_, pointer);
  }

  const Capabilities& capabilities_;
  cl_context context_;
};

} // namespace

void* Memory::allocate(MemoryKind kind, std::size_t bytes) {
  void* pointer = allocate_from_driver(kind, bytes);
  ++current_generation;
  return pointer;
}

void Memory::free(void* pointer) {
  if (drivers_abandoned()) return;
  free_to_driver(pointer);
  ++current_generation;
}

std::uint64_t Memory::generation() { return current_generation.load(std::memory_order_acquire); }

std::unique_ptr<Memory> make_memory(Device& device) {
  const PointerMemory scheme = device.capabilities().pointer_memory;
  if (scheme == PointerMemory::usm) return std::make_unique<UsmMemory>(device);
  if (scheme != PointerMemory::buffers) return std::make_unique<SvmMemory>(device);
  throw Error(ErrorKind::feature_not_supported, std::string("Spoke cannot use pointers on ") + name_of(scheme));
}

} // namespace spoke::opencl
