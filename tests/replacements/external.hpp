// Functions that kernels call in another file.
#pragma once

#include <sycl/sycl.hpp>

struct Rows {
  const int* even;
  const int* odd;
  int* total;
};

SYCL_EXTERNAL void add_row(const Rows& rows, int row, int column);
/// Points into a table that is past most drivers' limit on constants.
SYCL_EXTERNAL const long* far_entry(int index);

template <class T, int count> struct SparseTable {
  T values[count] = {};
  constexpr explicit SparseTable(int seed) {
    for (int i = count - 1; i >= 0; i -= 97) values[i] = static_cast<T>(seed - i * 31);
  }
};
