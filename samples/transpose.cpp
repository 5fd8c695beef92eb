// Transposes a matrix through tiles of local memory, so that global memory is both read and written along its rows.
#include "sample.hpp"

int main() {
  constexpr std::size_t side = 16;
  const std::size_t rows = problem_size(96, 2) * side, columns = problem_size(160, 3) * side;
  const int* in = shared_array<int>(rows * columns, [](std::size_t i) { return i; });
  int* out = shared_array<int>(rows * columns);

  const double seconds = seconds_for([&] {
    queue.submit([&](sycl::handler& handler) {
      // The extra column spreads a tile's columns over a GPU's memory banks.
      const sycl::local_accessor<int, 2> tile(sycl::range{side, side + 1}, handler);
      handler.parallel_for(sycl::nd_range<2>({rows, columns}, {side, side}), [=](sycl::nd_item<2> item) {
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
        tile[y][x] = in[item.get_global_linear_id()];
        sycl::group_barrier(item.get_group());
        out[(item.get_group(1) * side + y) * rows + item.get_group(0) * side + x] = tile[x][y];
      });
    });
  });

  bool is_right = true;
  for (std::size_t i = 0; i < rows * columns; ++i) is_right &= out[i % columns * rows + i / columns] == in[i];
  return report("transpose", 2e-9 * sizeof(int) * rows * columns / seconds, "GB/s", is_right);
}
