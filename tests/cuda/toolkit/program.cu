// What nvcc's own output and headers rely on: registration, records' layouts, libdevice, linking and libraries.
#include "check.hpp"

#include <cmath>

struct Record {
  char letter;
  double* out;
  short scale;
};

__constant__ float angles[2] = {1e9F, -0.5F};
__managed__ int launches = 5;
__device__ int triple(int x);
extern "C" int sum_in_library(int count);

__global__ void compute(Record record) {
  record.out[threadIdx.x] = sinf(angles[threadIdx.x]) * record.scale + exp(1.0 * record.letter) + triple(threadIdx.x);
  if (threadIdx.x == 0) printf("launch %d of %s\n", ++launches, "compute");
}

int main() {
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.warpSize == 32 && device.major == 8 && device.maxThreadsPerBlock >= 256 && device.managedMemory == 1);
  double* out = nullptr;
  OK(cudaMallocManaged(&out, 2 * sizeof *out));
  launches += 10;
  compute<<<1, 2>>>({2, out, -3});
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  EXPECT(launches == 16);
  EXPECT(std::fabs(out[0] - (-3 * std::sin(1e9) + std::exp(2.0))) < 1e-5);
  EXPECT(std::fabs(out[1] - (-3 * std::sin(-0.5) + std::exp(2.0) + 3)) < 1e-5);
  EXPECT(sum_in_library(1000) == 1000 * 999 / 2);
}
