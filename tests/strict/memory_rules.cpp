// The layer catches the misuses of memory that a CPU driver forgives, and counts what moves.
#include "tests/strict/raw_opencl.hpp"

#include <atomic>
#include <thread>

namespace {

int load(const volatile int* pointer) { return *pointer; }

void declare(cl_kernel kernel, const int* pointer) {
  ok(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer, static_cast<const void*>(&pointer)));
}

int* device_usm(const Raw& cl) {
  const auto allocate = cl.extension<clDeviceMemAllocINTEL_fn>("clDeviceMemAllocINTEL");
  return static_cast<int*>(allocate(cl.context, cl.device, nullptr, Raw::bytes, 0, nullptr));
}

} // namespace

TEST_CASE("right use of coarse-grained memory works and is counted") {
  accepted("nvidia", [](const Raw& cl) {
    int* data = cl.svm();
    *cl.map(data, CL_MAP_WRITE_INVALIDATE_REGION) = 41;
    cl.unmap(data);
    cl_kernel kernel = cl.increment(cl.svm_pointing_to(data), true);
    declare(kernel, data);
    cl.launch(kernel);
    EXPECT(*cl.map(data, CL_MAP_READ, 100) == 42);
    cl.unmap(data);
    int copied = 0;
    cl.copy(data + 8, data, 16);
    cl.copy(&copied, data + 8, sizeof copied);
    EXPECT(copied == 42);

    const strict::Traffic moved = strict::control().traffic();
    EXPECT(moved.mapped_to_device == Raw::bytes && moved.mapped_to_host == 100 && moved.launches == 1);
    EXPECT(moved.copied_to_device == 8 && moved.copied_to_host == 4 && moved.copied_on_device == 16);
  });
}

TEST_CASE("the host may touch coarse-grained memory only under a finished map") {
  refused("nvidia", "clEnqueueSVMMap", "not mapped", [](const Raw& cl) { *cl.svm() = 1; });
  refused("amd", "clEnqueueSVMMap", "not mapped", [](const Raw& cl) {
    int* data = cl.map(cl.svm());
    cl.unmap(data);
    load(data);
  });
  refused("nvidia", "clEnqueueSVMMap", "byte 4096", [](const Raw& cl) { cl.map(cl.svm(), CL_MAP_WRITE, 8)[1024] = 1; });
  refused("nvidia", "clEnqueueSVMMap", "only for reading", [](const Raw& cl) { *cl.map(cl.svm(), CL_MAP_READ) = 1; });
  refused("nvidia", "clEnqueueSVMMap", "before waiting", [](const Raw& cl) {
    int* data = cl.svm();
    ok(clEnqueueSVMMap(cl.queue, CL_FALSE, CL_MAP_READ, data, Raw::bytes, 0, nullptr, nullptr));
    ok(clFinish(cl.new_queue()));
    load(data);
  });
  refused("intel-laptop", "host access", "only the device", [](const Raw& cl) { load(device_usm(cl)); });
}

TEST_CASE("a command may not reach mapped memory") {
  refused("nvidia", "clEnqueueNDRangeKernel", "which is mapped",
          [](const Raw& cl) { cl.launch(cl.increment(cl.map(cl.svm()))); });
  refused("nvidia", "clEnqueueNDRangeKernel", "which is mapped",
          [](const Raw& cl) { cl.launch(cl.increment(cl.map(cl.svm(), CL_MAP_READ))); });
  refused("nvidia", "clEnqueueSVMMemcpy", "which is mapped",
          [](const Raw& cl) { cl.copy(cl.svm(), cl.map(cl.svm()), 4); });
  refused("nvidia", "clEnqueueSVMMemcpy", "another queue", [](const Raw& cl) {
    int* data = cl.map(cl.svm());
    ok(clEnqueueSVMUnmap(cl.new_queue(), data, 0, nullptr, nullptr));
    cl.copy(cl.svm(), data, 4);
  });
  refused("nvidia", "clEnqueueSVMMemcpy", "past the end",
          [](const Raw& cl) { cl.copy(cl.svm() + 1, cl.svm(), Raw::bytes); });
  refused("cl12", "clEnqueueNDRangeKernel", "which is mapped", [](const Raw& cl) {
    cl_mem buffer = cl.buffer();
    cl_kernel kernel = cl.increment(nullptr);
    ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&buffer)));
    cl.map(buffer);
    cl.launch(kernel);
  });
}

TEST_CASE("a kernel may reach only what its launch declares") {
  refused("nvidia", "clEnqueueNDRangeKernel", "did not declare",
          [](const Raw& cl) { cl.launch(cl.increment(cl.svm_pointing_to(cl.svm()), true)); });
  refused("amd", "clEnqueueNDRangeKernel", "did not declare", [](const Raw& cl) {
    cl.launch(cl.increment(cl.svm_pointing_to(cl.svm(CL_MEM_SVM_FINE_GRAIN_BUFFER)), true));
  });
  refused("intel-laptop", "clEnqueueNDRangeKernel", "did not declare",
          [](const Raw& cl) { cl.launch(cl.increment(cl.svm_pointing_to(device_usm(cl)), true)); });
  accepted("intel-laptop", [](const Raw& cl) {
    cl_kernel kernel = cl.increment(cl.svm_pointing_to(device_usm(cl)), true);
    const cl_bool yes = CL_TRUE;
    ok(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof yes, &yes));
    cl.launch(kernel);
  });
  refused("nvidia", "clEnqueueNDRangeKernel", "no live allocation", [](const Raw& cl) {
    int* freed = cl.svm();
    cl_kernel kernel = cl.increment(cl.svm());
    declare(kernel, freed);
    clSVMFree(cl.context, freed);
    cl.launch(kernel);
  });
  refused("nvidia", "clSetKernelArgSVMPointer", "no live allocation", [](const Raw& cl) {
    int on_host = 0;
    cl.increment(&on_host);
  });
}

TEST_CASE("the host keeps its mapped memory while a kernel runs on other memory") {
  accepted("nvidia", [](const Raw& cl) {
    volatile int* mine = cl.map(cl.svm());
    cl_kernel kernel = cl.increment(cl.svm());
    std::atomic<bool> done{false};
    int rounds = 0;
    *mine = 0;
    std::thread host([&] {
      for (; !done; ++rounds) *mine = *mine + 1;
    });
    for (int i = 0; i < 50; ++i) cl.launch(kernel);
    done = true;
    host.join();
    EXPECT(*mine == rounds);
  });
}

TEST_CASE("a buffer is apart from the host's memory") {
  accepted("cl12", [](const Raw& cl) {
    std::array<int, Raw::bytes / sizeof(int)> host{41};
    cl_mem buffer = clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, Raw::bytes, host.data(), nullptr);
    cl_kernel kernel = cl.increment(nullptr);
    ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&buffer)));
    cl.launch(kernel);
    EXPECT(host[0] == 41);
    EXPECT(cl.map(buffer) == host.data() && host[0] == 42);
    host[0] = 7;
    ok(clEnqueueUnmapMemObject(cl.queue, buffer, host.data(), 0, nullptr, nullptr));
    int value = 0;
    ok(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    EXPECT(value == 7);
    const strict::Traffic moved = strict::control().traffic();
    EXPECT(moved.to_host() == Raw::bytes + 4 && moved.to_device() == 2 * Raw::bytes);
  });
}
