// Linked into program.cu's kernel.
__device__ int triple(int x) { return 3 * x; }
