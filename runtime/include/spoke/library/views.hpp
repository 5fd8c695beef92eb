// How the BLAS routines are told of vectors, matrices and scalars in device memory. Views own nothing.
#pragma once

#include <spoke/library/routine.hpp>

namespace spoke::blas {

using std::size_t;

/// Element i is data[i * stride].
template <class T> struct vector {
  vector(T* data, size_t size, std::ptrdiff_t stride = 1) : data(data), size(size), stride(stride) {}
  T& operator[](size_t i) const { return data[static_cast<std::ptrdiff_t>(i) * stride]; }

  T* data;
  size_t size;
  std::ptrdiff_t stride;
};

/// One matrix, or `count` of them. With IsList, `data` is an array of pointers in device memory.
template <class T, bool IsList = false> struct matrix {
  using pointer = std::conditional_t<IsList, T* const*, T*>;

  /// The same memory, with rows for columns.
  matrix transposed() const { return {data, columns, rows, leading, !is_row_major, count, stride}; }
  /// A batch, each `distance` elements after the last. A distance of zero repeats one matrix.
  matrix batch(size_t matrices, std::ptrdiff_t distance) const {
    static_assert(!IsList, "a list is a batch already");
    return {data, rows, columns, leading, is_row_major, matrices, distance};
  }
  /// A batch of matrices like this one, wherever they are.
  matrix<T, true> list(size_t matrices, T* const* pointers) const {
    return {pointers, rows, columns, leading, is_row_major, matrices, 0};
  }

  T* start(size_t index) const {
    if constexpr (IsList)
      return data[index];
    else
      return data + static_cast<std::ptrdiff_t>(index) * stride;
  }
  size_t offset(size_t row, size_t column) const {
    return is_row_major ? row * leading + column : column * leading + row;
  }

  pointer data;
  size_t rows, columns;
  /// From one row to the next, or from one column to the next.
  size_t leading;
  bool is_row_major;
  size_t count = 1;
  std::ptrdiff_t stride = 0;
};

template <class T> matrix<T> row_major(T* data, size_t rows, size_t columns, size_t leading) {
  return {data, rows, columns, leading, true};
}
template <class T> matrix<T> row_major(T* data, size_t rows, size_t columns) {
  return {data, rows, columns, columns, true};
}
template <class T> matrix<T> column_major(T* data, size_t rows, size_t columns, size_t leading) {
  return {data, rows, columns, leading, false};
}
template <class T> matrix<T> column_major(T* data, size_t rows, size_t columns) {
  return {data, rows, columns, rows, false};
}

/// Compressed sparse rows, counted from zero. Row r has the entries from row_starts[r] up to row_starts[r + 1].
template <class T, class Index> struct csr_matrix {
  csr_matrix(size_t rows, size_t columns, size_t entries, const Index* row_starts, const Index* entry_columns,
             const T* values)
      : rows(rows), columns(columns), entries(entries), row_starts(row_starts), entry_columns(entry_columns),
        values(values) {}

  size_t rows, columns, entries;
  const Index *row_starts, *entry_columns;
  const T* values;
};

/// A number, or a pointer to one in device memory that is read when the routine runs.
template <class T> class scalar {
public:
  template <class Number, detail::require<std::is_convertible_v<Number, T>> = 0>
  scalar(Number number) : value_(static_cast<T>(number)) {}
  template <class Pointee, detail::require<std::is_same_v<const Pointee, const T>> = 0>
  scalar(Pointee* pointer) : pointer_(pointer), bytes_(sizeof(T)) {}
  template <class Pointee, detail::require<std::is_same_v<const Pointee, const sycl::half>> = 0, class = void>
  scalar(Pointee* pointer) : pointer_(pointer), bytes_(sizeof *pointer) {}

  T get() const {
    if (bytes_ == sizeof(sycl::half))
      return static_cast<T>(static_cast<float>(*static_cast<const sycl::half*>(pointer_)));
    return bytes_ != 0 ? *static_cast<const T*>(pointer_) : value_;
  }
  void check(const library::checks& checks, const char* name) const {
    checks.array(name, static_cast<const char*>(pointer_), bytes_);
  }

private:
  const void* pointer_ = nullptr;
  T value_{};
  /// Of what the pointer points to; zero for a plain number.
  std::uint32_t bytes_ = 0;
};

} // namespace spoke::blas

namespace spoke::library {

/// What sums of T are kept in.
template <class T>
using accumulator = std::conditional_t<std::is_same_v<std::remove_const_t<T>, double>, double,
                                       std::conditional_t<std::is_integral_v<T>, std::int32_t, float>>;

/// As in BLAS, a factor of zero also drops a NaN, so that the output may start uninitialised.
template <class Sum, class Out> void update(Out& out, Sum alpha, Sum sum, Sum beta) {
  Sum value = alpha == 0 ? 0 : alpha * sum;
  if (beta != 0) value += beta * static_cast<Sum>(out);
  out = static_cast<Out>(value);
}

template <class T> blas::vector<const T> read_only(const blas::vector<T>& view) {
  return {view.data, view.size, view.stride};
}
template <class T, bool IsList> blas::matrix<const T, IsList> read_only(const blas::matrix<T, IsList>& view) {
  return {view.data, view.rows, view.columns, view.leading, view.is_row_major, view.count, view.stride};
}

/// Gives `use` plain pointers if it can, so that a driver sees that neighbours are next to each other.
template <class Use, class... T> void with_strides(const Use& use, const blas::vector<T>&... views) {
  ((views.stride == 1) && ...) ? use(views.data...) : use(views...);
}

template <class View> std::string shape_of(const View& view) {
  return std::to_string(view.rows) + " x " + std::to_string(view.columns);
}

/// Checks the elements that `count` steps of `stride`, each of `length` elements, cover.
template <class T>
void check_steps(const checks& check, const char* name, const T* data, size_t length, size_t count,
                 std::ptrdiff_t stride) {
  if (length == 0 || count == 0) return;
  check.array(name, data, length);
  const size_t reach =
      check.product(name, count - 1, "its stride", stride < 0 ? 0 - static_cast<size_t>(stride) : stride);
  check.array(name, stride < 0 ? data - reach : data, reach + length);
}

template <class T>
void check_view(const checks& check, const char* name, const blas::vector<T>& view, bool is_written = false) {
  check.size(name, view.size);
  check_steps(check, name, view.data, 1, view.size, view.stride);
  if (is_written && view.stride == 0 && view.size > 1)
    check.fail(std::string(name) + " is written, so its stride cannot be 0");
}

template <class T, bool IsList>
void check_view(const checks& check, const char* name, const blas::matrix<T, IsList>& view) {
  const size_t lines = view.is_row_major ? view.rows : view.columns,
               length = view.is_row_major ? view.columns : view.rows;
  const bool is_empty = check.product(name, lines, "its width", length) == 0 || view.count == 0;
  if (view.leading < length)
    check.fail(std::string("the leading dimension of ") + name + " is " + std::to_string(view.leading) + ", but its " +
               (view.is_row_major ? "rows" : "columns") + " have " + std::to_string(length) + " elements");
  if (is_empty) return;
  const size_t extent = check.product(name, lines - 1, "its leading dimension", view.leading) + length;
  if constexpr (IsList)
    check.array(name, view.data, view.count);
  else
    check_steps(check, name, view.data, extent, view.count, view.stride);
}

template <class T, class Index>
void check_view(const checks& check, const char* name, const blas::csr_matrix<T, Index>& view) {
  check.size(name, view.rows);
  check.array("row_starts", view.row_starts, view.rows == 0 ? 0 : view.rows + 1);
  check.array("entry_columns", view.entry_columns, view.entries);
  check.array("values", view.values, view.entries);
}

} // namespace spoke::library
