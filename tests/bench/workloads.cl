// The workloads of workloads.cpp, tuned by hand.

// A driver vectorises across work-items far better once it knows that their ids do not wrap as ints.
int small_id(uint dimension) {
  const size_t id = get_global_id(dimension);
#ifdef __clang__
  __builtin_assume(id <= INT_MAX);
#endif
  return (int)id;
}

kernel void triad(global float* restrict a, global const float* restrict b, global const float* restrict c) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + 0.4f * c[i];
}

// The host picks the steps: each work-item reads one long run on a CPU, and neighbours read neighbours on a GPU.
kernel void dot_parts(global float* restrict parts, global const float16* restrict b, global const float16* restrict c,
                      int count, int item_step, int loop_step) {
  float16 sum = 0;
  for (int k = 0, at = small_id(0) * item_step; k < count; ++k, at += loop_step) sum += b[at] * c[at];
  const float8 halves = sum.lo + sum.hi;
  parts[get_global_id(0)] = dot(halves.lo + halves.hi, (float4)1);
}

// Runs as one work-group of 64.
kernel void dot_total(global float* restrict total, global const float* restrict parts, int count) {
  local float sums[64];
  float sum = 0;
  for (int at = small_id(0); at < count; at += 64) sum += parts[at];
  sums[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  for (int at = 1; at < 64; ++at) sum += sums[at];
  *total = sum;
}

// Four kernels fused into one.
kernel void chain(global float* restrict a, global const float* restrict b, global const float* restrict c) {
  const size_t i = get_global_id(0);
  a[i] = fmax((b[i] + c[i]) * c[i] - b[i], -0.25f);
}

// The range is rounded up to whole work-groups.
kernel void prime_range(global float* restrict a, global const float* restrict b, global const float* restrict c,
                        int n) {
  const int i = small_id(0);
  if (i < n) a[i] = exp(b[i]) * sin(c[i]);
}

// Four rows for each work-item, so that each load from b is used four times.
kernel void gemm(global float* restrict c, global const float* restrict a, global const float* restrict b, ulong n) {
  const size_t column = get_global_id(0);
  const size_t row = get_global_id(1) * 4;
  float sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
  for (size_t k = 0; k < n; ++k) {
    const float value = b[k * n + column];
    sum0 += a[row * n + k] * value;
    sum1 += a[(row + 1) * n + k] * value;
    sum2 += a[(row + 2) * n + k] * value;
    sum3 += a[(row + 3) * n + k] * value;
  }
  c[row * n + column] = sum0;
  c[(row + 1) * n + column] = sum1;
  c[(row + 2) * n + column] = sum2;
  c[(row + 3) * n + column] = sum3;
}

kernel void convolution(global float* restrict out, global const float* restrict in, global const float* restrict w,
                        int n, int radius) {
  const int x = small_id(0);
  const int y = small_id(1);
  if (y < radius || x < radius || y >= n - radius || x >= n - radius) return;
  const int width = 2 * radius + 1;
  float sum = 0;
  for (int j = -radius; j <= radius; ++j)
    for (int i = -radius; i <= radius; ++i) sum += w[(j + radius) * width + i + radius] * in[(y + j) * n + x + i];
  out[y * n + x] = sum;
}

kernel void nbody(global float* restrict f, global const float* restrict x, global const float* restrict y, int n) {
  const size_t i = get_global_id(0);
  const float own_x = x[i];
  const float own_y = y[i];
  float force = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = x[j] - own_x;
    const float dy = y[j] - own_y;
    const float r = rsqrt(dx * dx + dy * dy + 0.01f);
    force += dx * r * r * r;
  }
  f[i] = force;
}

kernel void count_floats(global float* counters) { counters[get_global_id(0)] += 1; }

kernel void count_ints(global int* counters) { counters[get_global_id(0)] += 1; }
