// The kernels of ptx_workloads.cpp in CUDA, for nvcc or for Clang with no toolkit.
#ifndef __NVCC__
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __shfl_down_sync(mask, value, delta) __nvvm_shfl_sync_down_f32(mask, value, delta, 31)
#define rsqrtf __nvvm_rsqrt_approx_f
#endif

extern "C" {

__global__ void streaming(float* a, const float* b, const float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + 0.5f * c[i];
}

__global__ void tiled_gemm(float* c, const float* a, const float* b, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void stencil(float* out, const float* in, const float* source, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = source[i] + 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void shuffle_sum(float* sums, const float* a, const float* b, int n) {
  __shared__ float of_warps[8];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? a[i] * b[i] : 0;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < 8; ++warp) sum += of_warps[warp];
  sums[blockIdx.x] = sum;
}

__global__ void nbody(float* pull, const float* x, const float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = x[j] - x[i], dy = y[j] - y[i], inverse = rsqrtf(dx * dx + dy * dy + 0.01f);
    sum += dx * inverse * inverse * inverse;
  }
  pull[i] = sum;
}
}
