// The matrix product: packed panels for a CPU's vector registers, and tiles of local memory for a GPU.
#pragma once

#include <spoke/library/views.hpp>

namespace spoke::library {

struct gemm_small;
struct gemm_pack;
struct gemm_panels;
struct gemm_tiles;

/// C = alpha A B + beta C, where C is row-major.
template <class In, class Out, bool IsList> struct product {
  using Sum = accumulator<Out>;
  blas::matrix<const In, IsList> a, b;
  blas::matrix<Out, IsList> c;
  blas::scalar<Sum> alpha, beta;
};

template <class Product> SPOKE_LAUNCHES void multiply_small(steps& list, const Product& p) {
  using Sum = typename Product::Sum;
  list.launch<gemm_small>(sycl::range<3>(p.c.count, p.c.rows, p.c.columns), [=](sycl::id<3> at) {
    Sum sum = 0;
    for (size_t k = 0; k < p.a.columns; ++k)
      sum += static_cast<Sum>(p.a.start(at[0])[p.a.offset(at[1], k)]) *
             static_cast<Sum>(p.b.start(at[0])[p.b.offset(k, at[2])]);
    update(p.c.start(at[0])[at[1] * p.c.leading + at[2]], p.alpha.get(), sum, p.beta.get());
  });
}

/// Copies strips of `width` columns, so that each strip's rows follow one another. The last is filled up with zeros.
template <class Sum, class View>
SPOKE_LAUNCHES void pack_strips(steps& list, const View& from, size_t first, size_t batch, size_t width, Sum* to) {
  // A task takes a block that stays in the first cache, whichever way the source lies.
  constexpr size_t height = 64;
  const size_t strips = divide_up(from.columns, width), blocks = divide_up(from.rows, height);
  list.launch_tasks<gemm_pack>(batch * blocks * strips, [=](size_t task) {
    const size_t strip = task % strips, top = task / strips % blocks * height, index = task / strips / blocks;
    const size_t rows = std::min(height, from.rows - top), columns = std::min(width, from.columns - strip * width);
    const auto* in = from.start(first + index) + from.offset(top, strip * width);
    const size_t down = from.offset(1, 0), across = from.offset(0, 1);
    Sum* out = to + ((index * strips + strip) * from.rows + top) * width;
    for (size_t row = 0; row < rows; ++row, in += down, out += width) {
      size_t column = 0;
      for (; column + 4 <= columns; column += 4)
        unroll<4>([&](size_t i) { out[column + i] = static_cast<Sum>(in[(column + i) * across]); });
      for (; column < width; ++column) out[column] = column < columns ? static_cast<Sum>(in[column * across]) : 0;
    }
  });
}

/// A work-group is one vector of lanes, and keeps Rows x Vectors such vectors of sums in registers.
/// The groups that follow one another share a strip of B, which so stays in the second cache.
template <size_t Rows, size_t Vectors, size_t Lanes, class Sum, class View>
SPOKE_LAUNCHES void multiply_panels(steps& list, const Sum* a, const Sum* b, const View& c, size_t first, size_t batch,
                                    size_t depth, blas::scalar<Sum> alpha, blas::scalar<Sum> beta) {
  constexpr size_t width = Vectors * Lanes;
  const size_t down = divide_up(c.rows, Rows), across = divide_up(c.columns, width);
  list.launch<gemm_panels>(sycl::nd_range<1>(batch * down * across * Lanes, Lanes), [=](sycl::nd_item<1> item) {
    const size_t lane = item.get_local_id(0), group = item.get_group(0), strip = group / down, index = strip / across;
    const Sum *left = a + (index * down + group % down) * depth * Rows, *right = b + strip * depth * width;
    Sum sums[Rows][Vectors] = {};
    for (size_t k = 0; k < depth; ++k)
      unroll<Rows>([&](size_t row) {
        unroll<Vectors>([&](size_t vector) {
          sums[row][vector] += left[k * Rows + row] * right[k * width + vector * Lanes + lane];
        });
      });
    const size_t top = group % down * Rows, start = strip % across * width + lane;
    const Sum scale = alpha.get(), keep = beta.get();
    auto* out = c.start(first + index);
    unroll<Rows>([&](size_t row) {
      unroll<Vectors>([&](size_t vector) {
        if (const size_t column = start + vector * Lanes; top + row < c.rows && column < c.columns)
          update(out[(top + row) * c.leading + column], scale, sums[row][vector], keep);
      });
    });
  });
}

template <size_t Rows, size_t Vectors, size_t Lanes, class Product>
SPOKE_LAUNCHES void multiply_packed(steps& list, const Product& p) {
  using Sum = typename Product::Sum;
  constexpr size_t width = Vectors * Lanes, packed_at_once = size_t{16} << 20;
  const size_t depth = p.a.columns, of_a = divide_up(p.c.rows, Rows) * Rows * depth,
               of_b = divide_up(p.c.columns, width) * width * depth;
  const size_t at_once = std::clamp<size_t>(packed_at_once / sizeof(Sum) / (of_a + of_b), 1, p.c.count);
  Sum *a = list.temporary<Sum>(at_once * of_a), *b = list.temporary<Sum>(at_once * of_b);
  for (size_t first = 0; first < p.c.count; first += at_once) {
    const size_t batch = std::min(at_once, p.c.count - first);
    pack_strips(list, p.a.transposed(), first, batch, Rows, a);
    pack_strips(list, p.b, first, batch, width, b);
    multiply_panels<Rows, Vectors, Lanes, Sum>(list, a, b, p.c, first, batch, depth, p.alpha, p.beta);
  }
}

/// A work-group of 16 x 16 makes a tile of 64 x 64, and each work-item 4 x 4 of it.
template <class Product> SPOKE_LAUNCHES void multiply_tiles(steps& list, const Product& p) {
  using Sum = typename Product::Sum;
  constexpr size_t edge = 16, each = 4, side = edge * each, slab = 16, pitch = side + 1;
  const size_t down = divide_up(p.c.rows, side), across = divide_up(p.c.columns, side), depth = p.a.columns;
  const auto memory = list.local<Sum>(2 * slab * pitch);
  list.launch<gemm_tiles>(
      sycl::nd_range<1>(p.c.count * down * across * gpu_group, gpu_group), [=](sycl::nd_item<1> item) {
        const unsigned lane = item.get_local_id(0), x = lane % edge, y = lane / edge;
        const size_t group = item.get_group(0), index = group / across / down, top = group / across % down * side,
                     start = group % across * side;
        Sum *left = &memory[0], *right = left + slab * pitch;
        // Neighbouring work-items read neighbouring elements, whichever way the matrix lies.
        const auto load = [&](const auto& from, size_t first_row, size_t first_column, Sum* tile) {
          unroll<slab * side / gpu_group>([&](unsigned i) {
            const unsigned at = i * gpu_group + lane, row = from.is_row_major ? at / side : at % slab,
                           column = from.is_row_major ? at % side : at / slab;
            const bool is_inside = first_row + row < depth && first_column + column < from.columns;
            tile[row * pitch + column] =
                is_inside ? static_cast<Sum>(from.start(index)[from.offset(first_row + row, first_column + column)])
                          : 0;
          });
        };
        Sum sums[each][each] = {};
        for (size_t first = 0; first < depth; first += slab) {
          load(p.a.transposed(), first, top, left);
          load(p.b, first, start, right);
          sycl::group_barrier(item.get_group());
          for (unsigned k = 0; k < slab; ++k)
            unroll<each * each>([&](unsigned i) {
              sums[i / each][i % each] +=
                  left[k * pitch + i / each * edge + y] * right[k * pitch + i % each * edge + x];
            });
          sycl::group_barrier(item.get_group());
        }
        const Sum scale = p.alpha.get(), keep = p.beta.get();
        unroll<each * each>([&](size_t i) {
          if (const size_t row = top + i / each * edge + y, column = start + i % each * edge + x;
              row < p.c.rows && column < p.c.columns)
            update(p.c.start(index)[row * p.c.leading + column], scale, sums[i / each][i % each], keep);
        });
      });
}

template <class In, class Out, bool IsList> SPOKE_LAUNCHES void gemm(steps& list, product<In, Out, IsList> p) {
  if (p.c.rows == 0 || p.c.columns == 0 || p.c.count == 0) return;
  // The transpose of a product is the product of the transposes, the other way round.
  if (!p.c.is_row_major) p = {p.b.transposed(), p.a.transposed(), p.c.transposed(), p.alpha, p.beta};
  // Most of a tile would be padding.
  if (p.c.rows * p.c.columns <= 128 || p.c.columns < 4 || p.a.columns < 4) return multiply_small(list, p);
  if (!list.for_cpu()) return multiply_tiles(list, p);
  // These fill 24 of the 32 registers of AVX-512, and 12 of the 16 of AVX2.
  constexpr size_t per_lane = sizeof(accumulator<Out>) / 4;
  list.vector_lanes() == 16 ? multiply_packed<8, 3, 16 / per_lane>(list, p)
                            : multiply_packed<6, 2, 8 / per_lane>(list, p);
}

} // namespace spoke::library
