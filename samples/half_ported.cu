// The kernel that half_ported.cpp has not ported yet. nvcc -ptx compiles it, and so does Clang with no toolkit.
#ifndef __NVCC__
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#endif

extern "C" __global__ void accelerate(float* velocity, const float* position, float step, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) velocity[i] -= step * position[i];
}
