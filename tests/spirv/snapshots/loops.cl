#pragma OPENCL FP_CONTRACT OFF

typedef uint __attribute__((may_alias)) uint_a;

__kernel void spoke_loops(
    __global uint_a* data_1,
    uint n_1) {
  int i_1, v3;
  uint sum_1, a_1, b_1, row_1, column_1, v2, v1, v5, v4;
  if ((int)n_1 <= 0) {
    v1 = 0u;
  } else {
    i_1 = 0;
    sum_1 = 0u;
    do {
      v2 = sum_1 + data_1[i_1];
      v3 = i_1 + 1;
      i_1 = v3;
      sum_1 = v2;
    } while (v3 < (int)n_1);
    v1 = v2;
  }
  a_1 = v1;
  b_1 = n_1;
  for (;;) {
    if (b_1 == 0u) {
      row_1 = 0u;
      break;
    }
    uint v6 = b_1;
    b_1 = a_1 % b_1;
    a_1 = v6;
  }
  for (;;) {
    column_1 = 0u;
    do {
      if (row_1 * column_1 == a_1) goto block8;
      v4 = column_1 + 1u;
      column_1 = v4;
    } while (v4 < n_1);
    v5 = row_1 + 1u;
    if (v5 >= n_1) break;
    row_1 = v5;
  }
block8:;
  *data_1 = row_1;
}
