// Copies of vectors and matrices between the host and a device.
#include "runtime/cuda/cublas/api.hpp"
#include "runtime/cuda/model/transfer.hpp"

namespace spoke::cublas {
namespace {

using cuda::device_to_host;
using cuda::host_to_device;
using cuda::Synchronous;
using std::int64_t;

void copy_matrix(int64_t rows, int64_t columns, int64_t size, const void* from, int64_t from_leading, void* to,
                 int64_t to_leading, int direction, cuda::Ordering ordering) {
  const std::size_t bytes = count_of(rows, "rows") * count_of(size, "elemSize"),
                    lines = count_of(columns, "the number of columns or elements");
  require(size > 0, "elemSize is 0");
  require(std::min(from_leading, to_leading) >= std::max<int64_t>(rows, 1),
          "an increment or a leading dimension is too small");
  if (bytes == 0 || lines == 0) return;
  require(from != nullptr && to != nullptr, from == nullptr ? "the source is null" : "the destination is null");
  try {
    cuda::copy(cuda::rows_at(to, to_leading * size), cuda::rows_at(from, from_leading * size), {bytes, lines, 1},
               direction, ordering);
  } catch (const cuda::Failure& failure) {
    throw Refusal{mapping_error, cuda::text_of(failure.status)->description};
  }
}

} // namespace

#define SPOKE_COPIES(verb, direction)                                                                                  \
  SPOKE_CUBLAS_SIZED(cublas##verb##Vector, (Int n, Int size, const void* x, Int incx, void* y, Int incy),              \
                     copy_matrix(1, n, size, x, incx, y, incy, direction, Synchronous{}))                              \
  SPOKE_CUBLAS_SIZED(cublas##verb##VectorAsync,                                                                        \
                     (Int n, Int size, const void* x, Int incx, void* y, Int incy, void* stream),                      \
                     copy_matrix(1, n, size, x, incx, y, incy, direction, stream))                                     \
  SPOKE_CUBLAS_SIZED(cublas##verb##Matrix,                                                                             \
                     (Int rows, Int columns, Int size, const void* a, Int lda, void* b, Int ldb),                      \
                     copy_matrix(rows, columns, size, a, lda, b, ldb, direction, Synchronous{}))                       \
  SPOKE_CUBLAS_SIZED(cublas##verb##MatrixAsync,                                                                        \
                     (Int rows, Int columns, Int size, const void* a, Int lda, void* b, Int ldb, void* stream),        \
                     copy_matrix(rows, columns, size, a, lda, b, ldb, direction, stream))
SPOKE_COPIES(Set, host_to_device)
SPOKE_COPIES(Get, device_to_host)

} // namespace spoke::cublas
