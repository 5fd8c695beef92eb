// A shared library with a kernel of its own.
#include "check.hpp"

static __device__ int total;

static __global__ void add_up(int count) {
  int own = blockIdx.x * blockDim.x + threadIdx.x;
  if (own >= count) own = 0;
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(~0U, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, own);
}

extern "C" int sum_in_library(int count) {
  add_up<<<count / 128 + 1, 128>>>(count);
  OK(cudaGetLastError());
  OK(cudaMemcpyFromSymbol(&count, total, sizeof count));
  return count;
}

#ifdef AS_PROGRAM
int main() { return sum_in_library(3) == 3 ? 0 : 1; }
#endif
