// Products of a dense or a sparse matrix with a vector, and of a sparse one with a matrix.
#pragma once

#include <spoke/library/reduce.hpp>
#include <spoke/library/views.hpp>

// <cassert> leaves it out under NDEBUG.
extern "C" void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;

namespace spoke::library {

struct gemv_rows;
struct gemv_columns;
struct gemv_finish;
struct sparse_rows;
struct sparse_times_dense;

/// Gives each of `rows` sums `lanes` neighbouring work-items. term_sum(row, lane) is one lane's share.
template <class Name, class Sum, class TermSum, class Store>
SPOKE_LAUNCHES void add_up_rows(steps& list, size_t rows, size_t lanes, size_t group_size, TermSum term_sum,
                                Store store) {
  const size_t rows_per_group = group_size / lanes;
  const sycl::nd_range<2> space({divide_up(rows, rows_per_group) * rows_per_group, lanes}, {rows_per_group, lanes});
  list.launch<Name>(space, [=, slots = list.local<Sum>(group_size)](sycl::nd_item<2> item) {
    const size_t row = item.get_global_id(0), lane = item.get_local_id(1);
    const Sum share = row < rows ? term_sum(row, lane) : 0;
    const Sum sum = combine_lanes(item, &slots[item.get_local_id(0) * lanes], lane, lanes, lanes, share, std::plus<>());
    if (lane == 0 && row < rows) store(row, sum);
  });
}

/// A power of two that is no more than `most`, and leaves each lane about two terms.
inline size_t lanes_for(size_t terms, size_t most) {
  size_t lanes = 1;
  while (lanes < most && 2 * lanes < terms) lanes *= 2;
  return lanes;
}

template <class Sum, class T, class X, class Store>
SPOKE_LAUNCHES void gemv(steps& list, const blas::matrix<const T>& a, X x, Store store) {
  if (a.rows == 0) return;
  if (a.is_row_major) {
    const size_t lanes = list.for_cpu() ? list.vector_lanes() : lanes_for(a.columns, a.rows < 1024 ? gpu_group : 32);
    const auto term_sum = [=](size_t row, size_t lane) {
      const auto term = [&](size_t column) {
        return static_cast<Sum>(a.data[row * a.leading + column]) * static_cast<Sum>(x[column]);
      };
      Sum sum = 0;
      size_t column = 0;
      for (; column + lanes <= a.columns; column += lanes) sum += term(column + lane);
      return column + lane < a.columns ? sum + term(column + lane) : sum;
    };
    return add_up_rows<gemv_rows, Sum>(list, a.rows, lanes, list.for_cpu() ? lanes : gpu_group, term_sum, store);
  }
  // Slabs of a few columns give a CPU few streams to prefetch, and a GPU enough work-items.
  const size_t slabs = std::clamp<size_t>(divide_up(a.columns, 16), 1, 512), each = divide_up(a.columns, slabs);
  Sum* partials = list.temporary<Sum>(slabs * a.rows);
  list.launch<gemv_columns>(sycl::range<2>(slabs, a.rows), [=](sycl::id<2> at) {
    Sum sum = 0;
    for (size_t column = at[0] * each, end = std::min(a.columns, column + each); column < end; ++column)
      sum += static_cast<Sum>(a.data[column * a.leading + at[1]]) * static_cast<Sum>(x[column]);
    partials[at[0] * a.rows + at[1]] = sum;
  });
  list.launch<gemv_finish>(sycl::range<1>(a.rows), [=](size_t row) {
    Sum sum = 0;
    for (size_t slab = 0; slab < slabs; ++slab) sum += partials[slab * a.rows + row];
    store(row, sum);
  });
}

/// Of every `step`th entry of a row, from `first`. A broken index is an asynchronous error, and reads nothing.
template <class Sum, class T, class Index, class At>
Sum sparse_sum(const blas::csr_matrix<T, Index>& a, size_t row, size_t first, size_t step, const At& at) {
  const auto begin = static_cast<size_t>(a.row_starts[row]), end = static_cast<size_t>(a.row_starts[row + 1]);
  bool is_sound = begin <= end && end <= a.entries;
  Sum sum = 0;
  for (size_t entry = begin + first, stop = is_sound ? end : 0; entry < stop; entry += step) {
    const auto column = static_cast<size_t>(a.entry_columns[entry]);
    is_sound &= column < a.columns;
    if (column < a.columns) sum += static_cast<Sum>(a.values[entry]) * static_cast<Sum>(at(column));
  }
  if (!is_sound) __assert_fail("the row_starts and entry_columns of a CSR matrix are in range", __FILE__, __LINE__, "");
  return sum;
}

template <class Sum, class Matrix, class X, class Store>
SPOKE_LAUNCHES void spmv(steps& list, const Matrix& a, X x, Store store) {
  const auto at = [=](size_t column) { return x[column]; };
  if (list.for_cpu()) {
    constexpr size_t rows = 256;
    return list.launch_tasks<sparse_rows>(divide_up(a.rows, rows), [=](size_t task) {
      for (size_t row = task * rows, end = std::min(a.rows, row + rows); row < end; ++row)
        store(row, sparse_sum<Sum>(a, row, 0, 1, at));
    });
  }
  const size_t lanes = lanes_for(a.entries / std::max<size_t>(a.rows, 1), 32);
  add_up_rows<sparse_rows, Sum>(
      list, a.rows, lanes, gpu_group, [=](size_t row, size_t lane) { return sparse_sum<Sum>(a, row, lane, lanes, at); },
      store);
}

/// Neighbouring work-items share a row of A. That suits both kinds of device, and row-major B and C best.
template <class Sum, class Matrix, class T, class Out>
SPOKE_LAUNCHES void spmm(steps& list, const Matrix& a, const blas::matrix<const T>& b, const blas::matrix<Out>& c,
                         blas::scalar<Sum> alpha, blas::scalar<Sum> beta) {
  const auto launch = [&](auto is_row_major) {
    list.launch<sparse_times_dense>(sycl::range<2>(c.rows, c.columns), [=](sycl::id<2> at) {
      const auto place = [&](const auto& view, size_t row) {
        return is_row_major ? row * view.leading + at[1] : view.offset(row, at[1]);
      };
      update(c.data[place(c, at[0])], alpha.get(),
             sparse_sum<Sum>(a, at[0], 0, 1, [&](size_t row) { return b.data[place(b, row)]; }), beta.get());
    });
  };
  b.is_row_major&& c.is_row_major ? launch(std::true_type()) : launch(std::false_type());
}

} // namespace spoke::library
