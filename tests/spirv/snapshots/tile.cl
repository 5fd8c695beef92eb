#pragma OPENCL FP_CONTRACT OFF

typedef float __attribute__((may_alias)) float_a;
typedef struct __attribute__((may_alias)) { float_a e[64]; } array1;
typedef uint __attribute__((may_alias)) uint_a;

__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void spoke_tile(
    __global float_a* data_1) {
  __local array1 tile_1 __attribute__((aligned(16)));
  uint found_1, expected_1;
  ulong id_1 = get_local_id(0);
  __global float_a* v1 = &data_1[(long)id_1];
  float old_1 = *(volatile __global float_a*)v1;
  *(volatile __global float_a*)v1 = 0x1.99999ap-4f;
  tile_1.e[(long)id_1] = old_1;
  barrier(CLK_LOCAL_MEM_FENCE);
  float v2 = tile_1.e[(long)(63UL - id_1)];
  if (v2 >= 0x1.99999ap-4f) {
    __global uint_a* v3 = (__global uint_a*)data_1;
    uint v4 = *(volatile __global uint_a*)v3;
    expected_1 = v4;
    for (;;) {
      mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      found_1 = atomic_cmpxchg((volatile __global uint*)v3, expected_1, as_uint(as_float(expected_1) + v2));
      mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      if (found_1 == expected_1) break;
      expected_1 = found_1;
    }
  }
}
