#pragma OPENCL FP_CONTRACT OFF

typedef ushort __attribute__((may_alias)) ushort_a;
typedef struct __attribute__((may_alias)) { ushort_a e[2]; } array1;
typedef ulong __attribute__((may_alias)) ulong_a;
typedef struct __attribute__((may_alias)) { ushort_a m0; ulong_a m1; } struct2;

__constant array1 table_1 = {{3, 65535}};

__kernel void spoke_records(
    struct2 head_1) {
  ushort v3, v1;
#line 4 "records.cpp"
  struct2 v2 = head_1;
#line 4
  ushort key_1 = v2.m0;
#line 4
  switch (key_1) {
    case (ushort)0: case (ushort)1: {
#line 6
      v3 = table_1.e[(short)key_1];
#line 6
      v1 = v3;
      break;
    }
    case (ushort)7: {
      v1 = (ushort)((uint)key_1 * key_1);
      break;
    }
    default: {
#line 4
      v1 = (ushort)3;
      break;
    }
  }
#line 9
  *(volatile __global ushort_a*)&((__global struct2*)v2.m1)->m0 = v1;
}
