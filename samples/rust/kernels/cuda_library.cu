// For src/bin/cuda_library.rs: nvcc -cudart shared -shared -Xcompiler -fPIC cuda_library.cu -o libcubes.so
__global__ void cube(int* values) { values[threadIdx.x] *= values[threadIdx.x] * values[threadIdx.x]; }

/// Of up to 1,024 numbers in the host's memory. Returns CUDA's status.
extern "C" int cube_all(int* values, int n) {
  int* copy = nullptr;
  cudaMalloc(&copy, n * sizeof(int));
  cudaMemcpy(copy, values, n * sizeof(int), cudaMemcpyHostToDevice);
  cube<<<1, n>>>(copy);
  cudaMemcpy(values, copy, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(copy);
  return cudaGetLastError();
}
