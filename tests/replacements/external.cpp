// The far side of the calls in external.hpp.
#include "tests/replacements/external.hpp"

void add_row(const Rows& rows, int row, int column) { *rows.total += (row % 2 == 0 ? rows.even : rows.odd)[column]; }

const long* far_entry(int index) {
  static constexpr SparseTable<long, 17000> table(5);
  return &table.values[16999 - index];
}
