// Memory behind pointers, through fine-grained or coarse-grained SVM.
#include "runtime/opencl/blocks.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/memory.hpp"

namespace spoke::opencl {
namespace {

std::shared_mutex& free_mutex() {
  static auto* mutex = new std::shared_mutex;
  return *mutex;
}

class SvmMemory final : public Memory {
public:
  explicit SvmMemory(Device& device)
      : capabilities_(device.capabilities()), context_(device.context().handle()),
        anchor_(capabilities_.system_pointers ? nullptr : allocate_anchor()) {}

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
    const std::vector<void*> pointers = block_starts(context_);
    if (pointers.empty()) return;
    check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, pointers.size() * sizeof(void*),
                              static_cast<const void*>(pointers.data())),
          "clSetKernelExecInfo");
  }

  std::shared_lock<std::shared_mutex> hold_frees_back() override {
    return capabilities_.is_host() ? std::shared_lock<std::shared_mutex>() : std::shared_lock(free_mutex());
  }

  bool is_foreign(const void* pointer) const override { return !find_block(context_, pointer); }

  SplitPointer split(const void* pointer) const override { return split_at(anchor_, pointer); }

  void hand_to_device(cl_command_queue queue, void* start, std::size_t) override {
    check(clEnqueueSVMUnmap(queue, start, 0, nullptr, nullptr), "clEnqueueSVMUnmap");
  }

  void hand_to_host(cl_command_queue queue, void* start, std::size_t bytes, Contents contents) override {
    const cl_map_flags flags =
        contents == Contents::undefined ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ | CL_MAP_WRITE;
    check(clEnqueueSVMMap(queue, CL_FALSE, flags, start, bytes, 0, nullptr, nullptr), "clEnqueueSVMMap");
  }

private:
  void* allocate_from_driver(MemoryKind kind, std::size_t bytes, std::size_t) override {
    // Fine-grained memory lives on the host's side of a GPU's bus, so device memory is coarse-grained.
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (kind != MemoryKind::device && !capabilities_.migrates_memory())
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER | (capabilities_.concurrent_atomics ? CL_MEM_SVM_ATOMICS : 0);
    void* pointer = clSVMAlloc(context_, flags, bytes, alignment);
    if (pointer != nullptr) add_block({static_cast<std::byte*>(pointer), bytes, context_});
    return pointer;
  }

  void free_to_driver(void* pointer) override {
    const std::lock_guard lock(free_mutex());
    note_change();
    remove_block(pointer);
    clSVMFree(context_, pointer);
  }

  const Capabilities& capabilities_;
  cl_context context_;
  void* anchor_;
};

} // namespace

std::unique_ptr<Memory> make_svm_memory(Device& device) { return std::make_unique<SvmMemory>(device); }

} // namespace spoke::opencl
