// Computes C = alpha A B + beta C with local-memory tiles and register blocking, for ragged sizes, padded rows and a
// transposed operand.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

enum class layout { row_major, column_major };

template <typename T, layout L> struct matrix_view {
  T* data;
  int rows, columns, pitch;
  T& operator()(int r, int c) const {
    if constexpr (L == layout::row_major)
      return data[r * pitch + c];
    else
      return data[c * pitch + r];
  }
  bool contains(int r, int c) const { return r < rows && c < columns; }
  T or_zero(int r, int c) const { return contains(r, c) ? (*this)(r, c) : T(0); }
};

template <int GroupRows, int GroupColumns, int BlockRows, int BlockColumns, int Depth> struct tiling {
  static constexpr int group_rows = GroupRows, group_columns = GroupColumns, depth = Depth;
  static constexpr int block_rows = BlockRows, block_columns = BlockColumns;
  static constexpr int rows = GroupRows * BlockRows, columns = GroupColumns * BlockColumns;
};

template <typename Tiling, typename T, layout LB>
sycl::event gemm(sycl::queue& q, T alpha, matrix_view<T, layout::row_major> a, matrix_view<T, LB> b, T beta,
                 matrix_view<T, layout::row_major> c) {
  using t = Tiling;
  const sycl::range<2> local(t::group_rows, t::group_columns);
  const sycl::range<2> groups((c.rows + t::rows - 1) / t::rows, (c.columns + t::columns - 1) / t::columns);
  return q.submit([&](sycl::handler& h) {
    sycl::local_accessor<T, 2> a_tile(sycl::range<2>(t::rows, t::depth + 1), h),
        b_tile(sycl::range<2>(t::depth, t::columns), h);
    h.parallel_for(sycl::nd_range<2>(groups * local, local), [=](sycl::nd_item<2> it) {
      constexpr int items = t::group_rows * t::group_columns;
      const int top = int(it.get_group(0)) * t::rows, left = int(it.get_group(1)) * t::columns;
      const int r = int(it.get_local_id(0)), s = int(it.get_local_id(1)), me = int(it.get_local_linear_id());
      T sum[t::block_rows][t::block_columns] = {};
      for (int k0 = 0; k0 < a.columns; k0 += t::depth) {
        for (int e = me; e < t::rows * t::depth; e += items)
          a_tile[e / t::depth][e % t::depth] = a.or_zero(top + e / t::depth, k0 + e % t::depth);
        for (int e = me; e < t::depth * t::columns; e += items)
          b_tile[e / t::columns][e % t::columns] = b.or_zero(k0 + e / t::columns, left + e % t::columns);
        sycl::group_barrier(it.get_group());
        for (int k = 0; k < t::depth; ++k)
          for (int i = 0; i < t::block_rows; ++i)
            for (int j = 0; j < t::block_columns; ++j)
              sum[i][j] += a_tile[r + i * t::group_rows][k] * b_tile[k][s + j * t::group_columns];
        sycl::group_barrier(it.get_group());
      }
      for (int i = 0; i < t::block_rows; ++i)
        for (int j = 0; j < t::block_columns; ++j) {
          const int row = top + r + i * t::group_rows, column = left + s + j * t::group_columns;
          if (c.contains(row, column)) c(row, column) = alpha * sum[i][j] + beta * c(row, column);
        }
    });
  });
}

// Entries are small integers, so every sum is exact and the comparison needs no tolerance.
template <typename Tiling, typename T, layout LB> int check(sycl::queue& q, int m, int n, int k) {
  using shared_vector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;
  const typename shared_vector::allocator_type allocator(q);
  const int b_lines = LB == layout::row_major ? k : n, b_pitch = (LB == layout::row_major ? n : k) + 1;
  shared_vector a(m * (k + 3), allocator), b(b_lines * b_pitch, allocator), c(m * (n + 2), allocator);
  unsigned state = 1;
  for (shared_vector* v : {&a, &b, &c})
    for (T& e : *v) e = T(int((state = state * 69069u + 1u) >> 28) - 8);
  std::vector<T> want(c.begin(), c.end());
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      T dot = 0;
      for (int p = 0; p < k; ++p)
        dot += a[i * (k + 3) + p] * b[LB == layout::row_major ? p * b_pitch + j : j * b_pitch + p];
      want[i * (n + 2) + j] = T(0.5) * dot - 2 * want[i * (n + 2) + j];
    }
  gemm<Tiling, T, LB>(q, T(0.5), {a.data(), m, k, k + 3}, {b.data(), k, n, b_pitch}, T(-2), {c.data(), m, n, n + 2})
      .wait();
  if (want == std::vector<T>(c.begin(), c.end())) return 0;
  std::printf("FAIL tiled_gemm: %d x %d x %d\n", m, n, k);
  return 1;
}

int main() {
  sycl::queue q;
  int failures = check<tiling<16, 16, 4, 2, 16>, float, layout::row_major>(q, 131, 97, 75);
  failures += check<tiling<16, 16, 4, 2, 16>, float, layout::row_major>(q, 1, 33, 1);
  if (q.get_device().has(sycl::aspect::fp64))
    failures += check<tiling<4, 8, 2, 3, 8>, double, layout::column_major>(q, 50, 101, 67);
  if (failures) return 1;
  std::puts("ok tiled_gemm");
}
