// Devices, launches and their errors, and the driver API.
#include "tests/cuda/fat_binaries.hpp"
#include "tests/cuda/program.hpp"

#include <thread>

TEST_CASE("devices and occupancy") {
  constexpr int warp_size = 10;
  int devices = 0, value = 0;
  OK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(devices) == invalid_device);
  OK(cudaDeviceGetAttribute(&value, warp_size, 0));
  CHECK(value == 32);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, &step_stub, 128, 0));
  CHECK(value > 0);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, &step_stub, 128, 1 << 30));
  CHECK(value == 0);
}

TEST_CASE("a refused call sets the last error, and later ones work") {
  const Memory memory;
  cudaGetLastError();
  CHECK(cudaLaunchKernel(&broken_stub, {}, {2048}, nullptr, 0, nullptr) == invalid_configuration);
  CHECK(cudaLaunchKernel(&broken_stub, {0}, {}, nullptr, 0, nullptr) == invalid_configuration);
  CHECK(cudaLaunchKernel(&factor_symbol, {}, {}, nullptr, 0, nullptr) == invalid_function);
  CHECK(cudaLaunchKernel(&broken_stub, {}, {}, nullptr, 0, nullptr) == invalid_ptx);
  CHECK(cudaMallocArray(nullptr, nullptr, 1, 1, 0) == not_supported);
  OK(step(memory.data, 6));
  CHECK(cudaPeekAtLastError() == not_supported);
  CHECK(std::string(cudaGetErrorName(cudaGetLastError())) == "cudaErrorNotSupported");
  OK(cudaGetLastError());
  CHECK(memory.read() == 6);
}

TEST_CASE("a failed assertion lasts until the device is reset") {
  unsigned line = 7;
  void *arguments[] = {&line}, *pointer = nullptr;
  OK(cudaLaunchKernel(&fail_stub, {}, {}, arguments, 0, nullptr));
  CHECK(cudaDeviceSynchronize() == failed_assertion);
  CHECK(cudaMalloc(&pointer, 4) == failed_assertion);
  OK(cudaDeviceReset());
  const Memory memory;
  OK(step(memory.data, 6));
  CHECK(memory.read() == 6);
}

TEST_CASE("the driver API loads modules into a context, and takes arguments in a buffer") {
  // A new thread has no context.
  std::thread([] {
    Handle context = nullptr, module = nullptr, function = nullptr;
    struct {
      void* data;
      unsigned addend;
    } arguments{nullptr, 4};
    OK(cuInit(0));
    CHECK(cuMemAlloc_v2(&arguments.data, bytes) == invalid_context);
    OK(cuCtxCreate_v2(&context, 0, 0));
    OK(cuMemAlloc_v2(&arguments.data, bytes));
    OK(cuMemsetD32_v2(arguments.data, 300, count));
    for (const std::string& image : {module_text, fat_binary({{module_text, FatEntry::lz4}})}) {
      OK(cuModuleLoadData(&module, image.data()));
      CHECK(cuModuleGetFunction(&function, module, "absent") == not_found);
      OK(cuModuleGetFunction(&function, module, "step"));
      size_t size = sizeof arguments;
      void* extra[] = {reinterpret_cast<void*>(1), &arguments, reinterpret_cast<void*>(2), &size, nullptr};
      OK(cuLaunchKernel(function, 1, 1, 1, count, 1, 1, 0, nullptr, nullptr, extra));
      OK(cuModuleGetGlobal_v2(nullptr, &size, module, "factor"));
      CHECK(size == 4);
      OK(cuCtxSynchronize());
      OK(cuModuleUnload(module));
    }
    Words words(count);
    OK(cuMemcpyDtoH_v2(words.data(), arguments.data, bytes));
    CHECK(words == Words(count, 30044));
    CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) == invalid_handle);
    CHECK(cuModuleLoadData(&module, "no PTX") == invalid_ptx);
    CHECK(cuModuleLoadData(&module, fat_binary({{"machine code", FatEntry::plain, 75, false}}).data()) == no_code);
    CHECK(cuModuleLoad(&module, "/absent.ptx") == file_not_found);
    OK(cuCtxDestroy_v2(context));
  }).join();
}

TEST_CASE("entry points are found by name, but NVIDIA's private tables are not offered") {
  void* entry = nullptr;
  OK(cuGetProcAddress_v2("cuMemAlloc", &entry, 13000, 0, nullptr));
  CHECK(entry == reinterpret_cast<void*>(&cuMemAlloc_v2));
  const void* table = nullptr;
  CHECK(cuGetExportTable(&table, "0123456789abcdef") == not_supported);
}
