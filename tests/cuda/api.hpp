// The calls and codes that the tests use, from CUDA's API references, so that no toolkit is needed.
#pragma once

#include <cstddef>
#include <cstdint>

struct Dim3 {
  unsigned x = 1, y = 1, z = 1;
};

enum Code : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_direction = 21,
  invalid_function = 98,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  no_code = 209,
  invalid_ptx = 218,
  file_not_found = 301,
  invalid_handle = 400,
  not_found = 500,
  not_ready = 600,
  failed_assertion = 710,
  launch_failed = 719,
  not_supported = 801,
  capture_unsupported = 900,
  capture_invalidated = 901,
  capture_unjoined = 904,
};

enum Direction : int { to_device = 1, to_host = 2, any_direction = 4 };
inline constexpr unsigned non_blocking = 1;

using Handle = void*;
using std::size_t;

extern "C" {
Code cudaGetLastError();
Code cudaPeekAtLastError();
const char* cudaGetErrorName(int);
Code cudaGetDeviceCount(int*);
Code cudaSetDevice(int);
Code cudaDeviceGetAttribute(int*, int attribute, int device);
Code cudaDeviceSynchronize();
Code cudaDeviceReset();
Code cudaMalloc(void*, size_t);
Code cudaMallocHost(void*, size_t);
Code cudaMallocManaged(void*, size_t, unsigned flags = 1);
Code cudaMallocPitch(void*, size_t* pitch, size_t width, size_t height);
Code cudaMallocAsync(void*, size_t, Handle stream);
Code cudaMallocArray(void*, const void*, size_t, size_t, unsigned);
Code cudaFree(void*);
Code cudaFreeHost(void*);
Code cudaFreeAsync(void*, Handle stream);
Code cudaDeviceGetDefaultMemPool(Handle*, int device);
Code cudaMemPoolGetAttribute(Handle pool, int attribute, void* value);
Code cudaMemcpy(void*, const void*, size_t, int direction);
Code cudaMemcpyAsync(void*, const void*, size_t, int direction, Handle stream);
Code cudaMemcpy2D(void*, size_t, const void*, size_t, size_t width, size_t height, int direction);
Code cudaMemset(void*, int, size_t);
Code cudaMemsetAsync(void*, int, size_t, Handle stream);
Code cudaMemset2D(void*, size_t pitch, int, size_t width, size_t height);
Code cudaMemcpyToSymbol(const void*, const void*, size_t, size_t offset = 0, int direction = to_device);
Code cudaMemcpyFromSymbol(void*, const void*, size_t, size_t offset = 0, int direction = to_host);
Code cudaLaunchKernel(const void*, Dim3 grid, Dim3 block, void** arguments, size_t shared, Handle stream);
Code cudaFuncSetAttribute(const void*, int attribute, int value);
Code cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int block, size_t shared);
Code cudaStreamCreateWithFlags(Handle*, unsigned);
Code cudaStreamDestroy(Handle);
Code cudaStreamSynchronize(Handle);
Code cudaStreamQuery(Handle);
Code cudaStreamWaitEvent(Handle stream, Handle event, unsigned flags = 0);
Code cudaStreamAddCallback(Handle, void (*)(Handle, int, void*), void*, unsigned flags = 0);
Code cudaLaunchHostFunc(Handle, void (*)(void*), void*);
Code cudaEventCreate(Handle*);
Code cudaEventRecord(Handle event, Handle stream);
Code cudaEventQuery(Handle);
Code cudaEventSynchronize(Handle);
Code cudaEventElapsedTime(float*, Handle, Handle);
Code cudaStreamBeginCapture(Handle, int mode = 0);
Code cudaStreamEndCapture(Handle, Handle* graph);
Code cudaGraphGetNodes(Handle graph, Handle* nodes, size_t*);
Code cudaGraphInstantiate(Handle*, Handle graph, std::uint64_t flags = 0);
Code cudaGraphDestroy(Handle);
Code cudaGraphLaunch(Handle, Handle stream);
Handle __cudaRegisterFatBinary(const void*);
void __cudaRegisterFunction(Handle, const void* stub, const char*, const char* name);
void __cudaRegisterVar(Handle, const void* symbol, const char*, const char* name);
void __cudaUnregisterFatBinary(Handle);

Code cuInit(unsigned);
Code cuCtxCreate_v2(Handle*, unsigned, int device);
Code cuCtxDestroy_v2(Handle);
Code cuCtxSynchronize();
Code cuModuleLoad(Handle*, const char* path);
Code cuModuleLoadData(Handle*, const void*);
Code cuModuleUnload(Handle);
Code cuModuleGetFunction(Handle*, Handle module, const char*);
Code cuModuleGetGlobal_v2(void*, size_t*, Handle module, const char*);
Code cuMemAlloc_v2(void*, size_t);
Code cuMemsetD32_v2(void*, unsigned, size_t);
Code cuMemcpyDtoH_v2(void*, const void*, size_t);
Code cuLaunchKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned shared, Handle stream,
                    void** arguments, void** extra);
Code cuGetProcAddress_v2(const char*, void**, int version, std::uint64_t flags, int* outcome);
Code cuGetExportTable(const void**, const void*);
}
