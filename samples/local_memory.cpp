// Transposes a matrix through tiles of local memory, so that global memory is both read and written along its rows.
#include <sycl/sycl.hpp>

#include <iostream>
#include <numeric>
#include <vector>

int main() {
  constexpr std::size_t tile_size = 16;
  constexpr std::size_t rows = 24 * tile_size;
  constexpr std::size_t columns = 40 * tile_size;
  std::vector<int> matrix(rows * columns);
  std::iota(matrix.begin(), matrix.end(), 0);

  sycl::queue queue;
  sycl::buffer source(matrix.data(), sycl::range{rows, columns});
  sycl::buffer<int, 2> transposed(sycl::range{columns, rows});

  queue.submit([&](sycl::handler& handler) {
    const sycl::accessor in(source, handler, sycl::read_only);
    const sycl::accessor out(transposed, handler, sycl::write_only, sycl::no_init);
    // The extra column spreads a tile's columns over a GPU's memory banks.
    const sycl::local_accessor<int, 2> tile(sycl::range{tile_size, tile_size + 1}, handler);

    const sycl::nd_range<2> launch({rows, columns}, {tile_size, tile_size});
    handler.parallel_for(launch, [=](sycl::nd_item<2> item) {
      const std::size_t y = item.get_local_id(0);
      const std::size_t x = item.get_local_id(1);
      tile[y][x] = in[item.get_global_id()];
      sycl::group_barrier(item.get_group());
      out[item.get_group(1) * tile_size + y][item.get_group(0) * tile_size + x] = tile[x][y];
    });
  });

  const sycl::host_accessor result(transposed, sycl::read_only);
  std::size_t correct = 0;
  for (std::size_t row = 0; row < rows; ++row)
    for (std::size_t column = 0; column < columns; ++column)
      correct += result[column][row] == int(row * columns + column);
  std::cout << correct << " of " << result.size() << " values correct\n";
  return correct == result.size() ? 0 : 1;
}
