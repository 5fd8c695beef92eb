// The routines of levels 1 and 2. As in BLAS, those of level 1 take a size below zero for zero.
#include "runtime/cuda/cublas/api.hpp"

#include <spoke/blas.hpp>

#include <optional>

namespace spoke::cublas {

struct copy_or_scale;

namespace {

using std::int64_t;

std::size_t size_of(int64_t n) { return std::max<int64_t>(n, 0); }

template <class T> void axpy(void* handle, int64_t n, const T* alpha, const T* x, int64_t incx, T* y, int64_t incy) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  if (n <= 0) return;
  enqueue(*state, [=, factor = scalar_at(*state, alpha, "alpha")](sycl::queue& queue) {
    blas::axpy(queue, factor, vector_at(x, n, incx), vector_at(y, n, incy));
  });
}

/// y = alpha x, or only x if there is no alpha.
template <class T>
void assign(const Handle& handle, std::optional<blas::scalar<T>> alpha, blas::vector<const T> x, blas::vector<T> y) {
  const library::checks check("blas");
  library::check_view(check, "x", x);
  library::check_view(check, "y", y, true);
  enqueue(handle, [=](sycl::queue& queue) {
    const auto run = [&](auto from, auto to) {
      queue.parallel_for<copy_or_scale>(x.size,
                                        [=](std::size_t i) { to[i] = alpha ? alpha->get() * from[i] : from[i]; });
    };
    library::with_strides(run, x, y);
  });
}

template <class T> void scal(void* handle, int64_t n, const T* alpha, T* x, int64_t incx) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  if (n > 0 && incx > 0)
    assign<T>(*state, scalar_at(*state, alpha, "alpha"), vector_at<const T>(x, n, incx), vector_at(x, n, incx));
}

template <class T> void dot(void* handle, int64_t n, const T* x, int64_t incx, const T* y, int64_t incy, T* result) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  const auto left = vector_at(x, size_of(n), incx), right = vector_at(y, size_of(n), incy);
  not_null(result, "result");
  if (state->takes_device_pointers != 0)
    return enqueue(*state, [=](sycl::queue& queue) { blas::dot_into(queue, left, right, result); });
  run_now(*state, [&](sycl::queue& queue) { *result = blas::dot(queue, left, right); });
}

template <class T> void nrm2(void* handle, int64_t n, const T* x, int64_t incx, T* result) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  const auto view = vector_at(x, incx > 0 ? size_of(n) : 0, incx);
  not_null(result, "result");
  if (state->takes_device_pointers != 0)
    return enqueue(*state, [=](sycl::queue& queue) { blas::nrm2_into(queue, view, result); });
  run_now(*state, [&](sycl::queue& queue) { *result = blas::nrm2(queue, view); });
}

template <class T>
void gemv(void* handle, int operation, int64_t m, int64_t n, const T* alpha, const T* a, int64_t lda, const T* x,
          int64_t incx, const T* beta, T* y, int64_t incy) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  std::size_t rows = count_of(m, "m"), columns = count_of(n, "n");
  if (operation != 0) std::swap(rows, columns);
  const auto view = matrix_at(a, operation, rows, columns, lda, "lda");
  require(incx != 0 && incy != 0, incx == 0 ? "incx is 0" : "incy is 0");
  if (m == 0 || n == 0) return;
  enqueue(*state,
          [=, scale = scalar_at(*state, alpha, "alpha"), keep = scalar_at(*state, beta, "beta")](sycl::queue& queue) {
            blas::gemv(queue, scale, view, vector_at(x, columns, incx), keep, vector_at(y, rows, incy));
          });
}

} // namespace

#define SPOKE_ROUTINES(letter, T)                                                                                      \
  SPOKE_CUBLAS_SIZED(cublas##letter##axpy_v2,                                                                          \
                     (void* handle, Int n, const T* alpha, const T* x, Int incx, T* y, Int incy),                      \
                     axpy(handle, n, alpha, x, incx, y, incy))                                                         \
  SPOKE_CUBLAS_SIZED(cublas##letter##scal_v2, (void* handle, Int n, const T* alpha, T* x, Int incx),                   \
                     scal(handle, n, alpha, x, incx))                                                                  \
  SPOKE_CUBLAS_SIZED(                                                                                                  \
      cublas##letter##copy_v2, (void* handle, Int n, const T* x, Int incx, T* y, Int incy),                            \
      assign<T>(*handle_at(handle), std::nullopt, vector_at(x, size_of(n), incx), vector_at(y, size_of(n), incy)))     \
  SPOKE_CUBLAS_SIZED(cublas##letter##dot_v2,                                                                           \
                     (void* handle, Int n, const T* x, Int incx, const T* y, Int incy, T* result),                     \
                     dot(handle, n, x, incx, y, incy, result))                                                         \
  SPOKE_CUBLAS_SIZED(cublas##letter##nrm2_v2, (void* handle, Int n, const T* x, Int incx, T* result),                  \
                     nrm2(handle, n, x, incx, result))                                                                 \
  SPOKE_CUBLAS_SIZED(cublas##letter##gemv_v2,                                                                          \
                     (void* handle, int operation, Int m, Int n, const T* alpha, const T* a, Int lda, const T* x,      \
                      Int incx, const T* beta, T* y, Int incy),                                                        \
                     gemv(handle, operation, m, n, alpha, a, lda, x, incx, beta, y, incy))
SPOKE_ROUTINES(S, float)
SPOKE_ROUTINES(D, double)

} // namespace spoke::cublas
