// Memory behind pointers, through Intel's USM extension.
#include "runtime/opencl/api.hpp"
#include "runtime/opencl/blocks.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/memory.hpp"
#include "runtime/opencl/quirks.hpp"

namespace spoke::opencl {
namespace {

/// CL_MEM_FLAGS_INTEL and CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL, which OpenCL's headers lack.
constexpr std::array<cl_mem_properties_intel, 3> any_size{0x10001, 1 << 23, 0};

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

  bool is_foreign(const void* pointer) const override { return anchor_ != nullptr && !find_block(context_, pointer); }
  SplitPointer split(const void* pointer) const override { return split_at(anchor_, pointer); }

private:
  void* allocate_from_driver(MemoryKind kind, std::size_t bytes, std::size_t) override {
    const Capabilities& has = device_.capabilities();
    const auto* flags =
        bytes > has.max_allocation_bytes && quirks::grants_large_allocations(has) ? any_size.data() : nullptr;
    cl_int status = CL_SUCCESS;
    void* pointer = kind == MemoryKind::host ? allocate_host_(context_, flags, bytes, alignment, &status)
                    : kind == MemoryKind::device
                        ? allocate_device_(context_, device_.id(), flags, bytes, alignment, &status)
                        : allocate_shared_(context_, device_.id(), flags, bytes, alignment, &status);
    if (status != CL_SUCCESS || pointer == nullptr) return nullptr;
    add_block({static_cast<std::byte*>(pointer), bytes, context_});
    return pointer;
  }

  void free_to_driver(void* pointer) override {
    remove_block(pointer);
    free_(context_, pointer);
  }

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
  void* anchor_ = device_.capabilities().system_pointers ? nullptr : allocate_anchor();
};

} // namespace

std::unique_ptr<Memory> make_usm_memory(Device& device) { return std::make_unique<UsmMemory>(device); }

} // namespace spoke::opencl
