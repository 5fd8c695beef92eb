// Transposes a dense matrix by tiles.
#pragma once

#include <spoke/library/routine.hpp>

namespace spoke::library {

struct transpose_tiles;

template <class T> SPOKE_LAUNCHES void transpose(steps& list, const T* in, size_t rows, size_t columns, T* out) {
  if (list.for_cpu()) {
    // Each cache line of a tile is used whole, on both sides.
    constexpr size_t side = 16;
    const size_t across = divide_up(columns, side);
    list.launch_tasks<transpose_tiles>(divide_up(rows, 4 * side) * across, [=](size_t tile) {
      const size_t left = tile % across * side, end = std::min(rows, (tile / across + 1) * 4 * side);
      for (size_t top = tile / across * 4 * side; top < end; top += side)
        for (size_t column = left; column < std::min(columns, left + side); ++column)
          for (size_t row = top; row < std::min(rows, top + side); ++row)
            out[column * rows + row] = in[row * columns + column];
    });
    return;
  }
  // The extra column spreads a tile's columns over the banks of local memory.
  constexpr size_t side = sizeof(T) <= 16 ? 32 : 16, height = gpu_group / side, pitch = side + 1;
  const size_t across = divide_up(columns, side);
  list.launch<transpose_tiles>(sycl::nd_range<1>(divide_up(rows, side) * across * gpu_group, gpu_group),
                               [=, tile = list.local<T>(side * pitch)](sycl::nd_item<1> item) {
                                 const size_t x = item.get_local_id(0) % side, first_y = item.get_local_id(0) / side;
                                 const size_t top = item.get_group(0) / across * side,
                                              left = item.get_group(0) % across * side;
                                 unroll<side / height>([&](size_t i) {
                                   if (const size_t y = first_y + i * height; top + y < rows && left + x < columns)
                                     tile[y * pitch + x] = in[(top + y) * columns + left + x];
                                 });
                                 sycl::group_barrier(item.get_group());
                                 unroll<side / height>([&](size_t i) {
                                   if (const size_t y = first_y + i * height; left + y < columns && top + x < rows)
                                     out[(left + y) * rows + top + x] = tile[x * pitch + y];
                                 });
                               });
}

} // namespace spoke::library
