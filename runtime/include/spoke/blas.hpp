// Dense and sparse linear algebra on USM pointers, for any size. See docs/library.md.
#pragma once

#include <spoke/bfloat16.hpp>
#include <spoke/library/gemm.hpp>
#include <spoke/library/gemv.hpp>
#include <spoke/library/norm.hpp>

namespace spoke::library {

struct axpy_elements;

inline void check_sizes_match(const checks& check, const char* name, size_t size, const std::string& other,
                              size_t wanted) {
  if (size != wanted)
    check.fail(std::string(name) + " has " + std::to_string(size) + " elements, but " + other + " is " +
               std::to_string(wanted));
}

template <class T, class Result>
void dot(steps& list, const blas::vector<const T>& x, const blas::vector<const T>& y, Result* result) {
  using Sum = accumulator<T>;
  const checks check("blas::dot");
  check_view(check, "x", x);
  check_view(check, "y", y);
  check_sizes_match(check, "y", y.size, "the size of x", x.size);
  check.array("result", result, 1);
  const auto run = [&](auto left, auto right) {
    const auto term = [=](size_t i) { return static_cast<Sum>(left[i]) * static_cast<Sum>(right[i]); };
    reduce(list, x.size, term, Sum{}, std::plus<>(), store_to<Result>{result});
  };
  with_strides(run, x, y);
}

template <class T, class Result> void nrm2(steps& list, const blas::vector<const T>& x, Result* result) {
  using Squares = squares<accumulator<T>>;
  const checks check("blas::nrm2");
  check_view(check, "x", x);
  check.array("result", result, 1);
  const auto store = [=](const Squares& sum) { *result = static_cast<Result>(sum.root()); };
  with_strides(
      [&](auto from) {
        reduce(list, x.size, [=](size_t i) { return Squares::of(from[i]); }, Squares{}, std::plus<>(), store);
      },
      x);
}

/// For y = alpha A x + beta y. Returns what stores a row's sum.
template <class Matrix, class T, class Sum>
auto prepare_times_vector(const checks& check, blas::scalar<Sum> alpha, const Matrix& a, const blas::vector<const T>& x,
                          blas::scalar<Sum> beta, const blas::vector<T>& y) {
  alpha.check(check, "alpha");
  beta.check(check, "beta");
  check_view(check, "A", a);
  check_view(check, "x", x);
  check_view(check, "y", y, true);
  if (x.size != a.columns) check_sizes_match(check, "x", x.size, "the width of A (" + shape_of(a) + ")", a.columns);
  if (y.size != a.rows) check_sizes_match(check, "y", y.size, "the height of A (" + shape_of(a) + ")", a.rows);
  if (x.data == y.data && x.size != 0 && y.size != 0) check.fail("y overlaps x");
  return [=](size_t row, Sum sum) { update(y[row], alpha.get(), sum, beta.get()); };
}

template <class A, class B, class C, class Sum>
void check_product(const checks& check, blas::scalar<Sum> alpha, const A& a, const B& b, blas::scalar<Sum> beta,
                   const C& c) {
  alpha.check(check, "alpha");
  beta.check(check, "beta");
  check_view(check, "A", a);
  check_view(check, "B", b);
  check_view(check, "C", c);
  if (b.rows != a.columns)
    check.fail("B is " + shape_of(b) + ", but A is " + shape_of(a) + ", so B needs " + std::to_string(a.columns) +
               " rows");
  if (c.rows != a.rows || c.columns != b.columns)
    check.fail("C is " + shape_of(c) + ", but the product is " + std::to_string(a.rows) + " x " +
               std::to_string(b.columns));
  if (static_cast<const void*>(c.data) == b.data && c.rows * c.columns * b.rows * c.count != 0)
    check.fail("C overlaps B");
}

} // namespace spoke::library

namespace spoke::blas {

/// The type of alpha, of beta and of sums, for a result of type T: double, int32_t, or else float.
template <class T> using sum_type = library::accumulator<T>;

/// y = alpha x + y
template <class X, class T>
sycl::event axpy(sycl::queue& queue, scalar<sum_type<T>> alpha, vector<X> x, vector<T> y, const events& after = {}) {
  using namespace library;
  const checks check("blas::axpy");
  alpha.check(check, "alpha");
  check_view(check, "x", x);
  check_view(check, "y", y, true);
  check_sizes_match(check, "y", y.size, "the size of x", x.size);
  return submit(queue, after, [&](steps& list) {
    const auto run = [&](auto from, auto to) {
      list.launch<axpy_elements>(sycl::range<1>(x.size),
                                 [=](size_t i) { update<sum_type<T>>(to[i], alpha.get(), from[i], 1); });
    };
    with_strides(run, read_only(x), y);
  });
}

/// Sets *result to the sum of x[i] y[i].
template <class X, class Y, class Result>
sycl::event dot_into(sycl::queue& queue, vector<X> x, vector<Y> y, Result* result, const events& after = {}) {
  return library::submit(queue, after, [&](library::steps& list) {
    library::dot(list, library::read_only(x), library::read_only(y), result);
  });
}

/// The same, but it waits, and returns the value.
template <class X, class Y> sum_type<X> dot(sycl::queue& queue, vector<X> x, vector<Y> y, const events& after = {}) {
  return library::fetch<sum_type<X>>(queue, after, [&](library::steps& list, sum_type<X>* result) {
    library::dot(list, library::read_only(x), library::read_only(y), result);
  });
}

/// Sets *result to the Euclidean length of x. No square overflows or underflows on the way.
template <class X, class Result>
sycl::event nrm2_into(sycl::queue& queue, vector<X> x, Result* result, const events& after = {}) {
  return library::submit(queue, after,
                         [&](library::steps& list) { library::nrm2(list, library::read_only(x), result); });
}

/// The same, but it waits, and returns the value.
template <class X> sum_type<X> nrm2(sycl::queue& queue, vector<X> x, const events& after = {}) {
  return library::fetch<sum_type<X>>(queue, after, [&](library::steps& list, sum_type<X>* result) {
    library::nrm2(list, library::read_only(x), result);
  });
}

/// y = alpha A x + beta y
template <class A, class X, class T>
sycl::event gemv(sycl::queue& queue, scalar<sum_type<T>> alpha, matrix<A> a, vector<X> x, scalar<sum_type<T>> beta,
                 vector<T> y, const events& after = {}) {
  using namespace library;
  const checks check("blas::gemv");
  if (a.count != 1) check.fail("A is a batch");
  const auto store = prepare_times_vector(check, alpha, read_only(a), read_only(x), beta, y);
  return submit(queue, after, [&](steps& list) {
    with_strides([&](auto from) { library::gemv<sum_type<T>>(list, read_only(a), from, store); }, read_only(x));
  });
}

/// C = alpha A B + beta C, for each matrix of a batch. A or B may be a single matrix that all share.
template <class A, class B, class T, bool IsList>
sycl::event gemm(sycl::queue& queue, scalar<sum_type<T>> alpha, matrix<A, IsList> a, matrix<B, IsList> b,
                 scalar<sum_type<T>> beta, matrix<T, IsList> c, const events& after = {}) {
  using namespace library;
  using In = std::remove_const_t<A>;
  static_assert(std::is_same_v<const A, const B>, "A and B have the same type of element");
  static_assert(!std::is_integral_v<T> || (std::is_integral_v<In> && sizeof(T) == 4),
                "a product of integers is an int32_t");
  static_assert(!std::is_same_v<In, double> || std::is_same_v<T, double>, "a product of doubles is a double");
  const checks check("blas::gemm");
  check_product(check, alpha, a, b, beta, c);
  if (static_cast<const void*>(c.data) == a.data && c.rows * c.columns * b.rows * c.count != 0)
    check.fail("C overlaps A");
  for (const auto& [name, count] : {std::pair{"A", a.count}, {"B", b.count}})
    if (count != c.count && (IsList || count != 1))
      check.fail(std::string(name) + " is a batch of " + std::to_string(count) + ", but C is one of " +
                 std::to_string(c.count));
  if (!IsList && c.count > 1 && c.stride == 0 && c.rows * c.columns != 0)
    check.fail("C is written, so its stride cannot be 0");
  if (a.count == 1) a.stride = 0;
  if (b.count == 1) b.stride = 0;
  return submit(queue, after, [&](steps& list) {
    library::gemm(list, product<In, T, IsList>{read_only(a), read_only(b), c, alpha, beta});
  });
}

/// y = alpha A x + beta y
template <class A, class Index, class X, class T>
sycl::event spmv(sycl::queue& queue, scalar<sum_type<T>> alpha, const csr_matrix<A, Index>& a, vector<X> x,
                 scalar<sum_type<T>> beta, vector<T> y, const events& after = {}) {
  using namespace library;
  const auto store = prepare_times_vector(checks("blas::spmv"), alpha, a, read_only(x), beta, y);
  return submit(queue, after, [&](steps& list) { library::spmv<sum_type<T>>(list, a, read_only(x), store); });
}

/// C = alpha A B + beta C
template <class A, class Index, class B, class T>
sycl::event spmm(sycl::queue& queue, scalar<sum_type<T>> alpha, const csr_matrix<A, Index>& a, matrix<B> b,
                 scalar<sum_type<T>> beta, matrix<T> c, const events& after = {}) {
  using namespace library;
  const checks check("blas::spmm");
  check_product(check, alpha, a, b, beta, c);
  if (b.count != 1 || c.count != 1) check.fail(b.count != 1 ? "B is a batch" : "C is a batch");
  return submit(queue, after, [&](steps& list) { library::spmm(list, a, read_only(b), c, alpha, beta); });
}

} // namespace spoke::blas
