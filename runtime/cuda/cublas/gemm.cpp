// Every form of GEMM comes to one description, which is then checked and given its types.
#include "runtime/cuda/cublas/api.hpp"

#include <spoke/blas.hpp>

namespace spoke::cublas {
namespace {

using std::int64_t;

enum Type : int { real32 = 0, real64 = 1, real16 = 2, integer8 = 3, integer32 = 10, brain16 = 14 };
enum Compute : int { in_half = 64, in_float = 68, in_double = 70, in_integers = 72 };

struct Operand {
  const void* data;
  int type;
  int64_t leading, stride = 0;
};

struct Gemm {
  int operation_a, operation_b;
  int64_t m, n, k;
  const void *alpha, *beta;
  Operand a, b, c;
  int compute;
  int64_t count = 1;
  /// The operands are arrays of pointers.
  bool is_list = false;
};

/// The pedantic, fast and emulated ones are all computed in their plain type.
int plain(int compute) {
  if (compute == 74 || compute == 75 || compute == 77 || compute == 78) return in_float;
  if (compute == 79) return in_double;
  return compute == in_half + 1 || compute == in_float + 1 || compute == in_double + 1 || compute == in_integers + 1
             ? compute - 1
             : compute;
}

template <class In, class Out> void multiply(const Handle& handle, const Gemm& given, bool has_half_scalars = false) {
  using Sum = blas::sum_type<Out>;
  const std::size_t m = count_of(given.m, "m"), n = count_of(given.n, "n"), count = count_of(given.count, "batchCount");
  auto a = matrix_at(static_cast<const In*>(given.a.data), given.operation_a, m, count_of(given.k, "k"),
                     given.a.leading, "lda");
  auto b = matrix_at(static_cast<const In*>(given.b.data), given.operation_b, given.k, n, given.b.leading, "ldb");
  const auto c = matrix_at(static_cast<Out*>(const_cast<void*>(given.c.data)), 0, m, n, given.c.leading, "ldc");
  if (m == 0 || n == 0 || count == 0) return;

  const bool is_on_device = handle.takes_device_pointers != 0;
  const auto scalar = [&](const void* pointer, const char* name) {
    if (!has_half_scalars) return scalar_at(handle, static_cast<const Sum*>(pointer), name);
    const sycl::half* value = not_null(static_cast<const sycl::half*>(pointer), name);
    return is_on_device ? blas::scalar<Sum>(value) : blas::scalar<Sum>(static_cast<float>(*value));
  };
  const blas::scalar<Sum> alpha = scalar(given.alpha, "alpha"), beta = scalar(given.beta, "beta");
  // Then A and B need not be valid.
  if (!is_on_device && alpha.get() == 0) a.columns = b.rows = 0;
  enqueue(handle, [=](sycl::queue& queue) {
    const auto list = [&](const auto& view) {
      return view.list(count, reinterpret_cast<const decltype(view.data)*>(view.data));
    };
    if (given.is_list)
      blas::gemm(queue, alpha, list(a), list(b), beta, list(c));
    else
      blas::gemm(queue, alpha, a.batch(count, given.a.stride), b.batch(count, given.b.stride), beta,
                 c.batch(count, given.c.stride));
  });
}

void gemm(void* handle, const Gemm& given) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  const auto is = [&](Compute compute, Type in, Type out) {
    return plain(given.compute) == compute && given.a.type == in && given.b.type == in && given.c.type == out;
  };
  if (is(in_float, real32, real32)) return multiply<float, float>(*state, given);
  if (is(in_double, real64, real64)) return multiply<double, double>(*state, given);
  if (is(in_half, real16, real16)) return multiply<sycl::half, sycl::half>(*state, given, true);
  if (is(in_float, real16, real16)) return multiply<sycl::half, sycl::half>(*state, given);
  if (is(in_float, real16, real32)) return multiply<sycl::half, float>(*state, given);
  if (is(in_float, brain16, brain16)) return multiply<bfloat16, bfloat16>(*state, given);
  if (is(in_float, brain16, real32)) return multiply<bfloat16, float>(*state, given);
  if (is(in_float, integer8, real32)) return multiply<std::int8_t, float>(*state, given);
  if (is(in_integers, integer8, integer32)) return multiply<std::int8_t, std::int32_t>(*state, given);
  throw Refusal{not_supported, "this combination of Atype, Btype, Ctype and computeType is not supported"};
}

} // namespace

#define SPOKE_HEAD void *handle, int transa, int transb, Int m, Int n, Int k, const void *alpha
#define SPOKE_GEMM(...) gemm(handle, {transa, transb, m, n, k, alpha, beta, __VA_ARGS__})

#define SPOKE_TYPED(name, suffix, type, compute)                                                                       \
  SPOKE_CUBLAS_SIZED(name##suffix,                                                                                     \
                     (SPOKE_HEAD, const void* a, Int lda, const void* b, Int ldb, const void* beta, void* c, Int ldc), \
                     SPOKE_GEMM({a, type, lda}, {b, type, ldb}, {c, type, ldc}, compute))                              \
  SPOKE_CUBLAS_SIZED(                                                                                                  \
      name##Batched,                                                                                                   \
      (SPOKE_HEAD, const void* a, Int lda, const void* b, Int ldb, const void* beta, void* c, Int ldc, Int count),     \
      SPOKE_GEMM({a, type, lda}, {b, type, ldb}, {c, type, ldc}, compute, count, true))                                \
  SPOKE_CUBLAS_SIZED(                                                                                                  \
      name##StridedBatched,                                                                                            \
      (SPOKE_HEAD, const void* a, Int lda, int64_t stride_a, const void* b, Int ldb, int64_t stride_b,                 \
       const void* beta, void* c, Int ldc, int64_t stride_c, Int count),                                               \
      SPOKE_GEMM({a, type, lda, stride_a}, {b, type, ldb, stride_b}, {c, type, ldc, stride_c}, compute, count))
SPOKE_TYPED(cublasSgemm, _v2, real32, in_float)
SPOKE_TYPED(cublasDgemm, _v2, real64, in_double)
SPOKE_TYPED(cublasHgemm, , real16, in_half)

// The choice of algorithm, their last parameter, changes nothing here.
#define SPOKE_OPERANDS                                                                                                 \
  const void *a, int a_type, Int lda, const void *b, int b_type, Int ldb, const void *beta, void *c, int c_type, Int ldc
SPOKE_CUBLAS_SIZED(cublasSgemmEx, (SPOKE_HEAD, SPOKE_OPERANDS),
                   SPOKE_GEMM({a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}, in_float))
SPOKE_CUBLAS_SIZED(cublasGemmEx, (SPOKE_HEAD, SPOKE_OPERANDS, int compute, int),
                   SPOKE_GEMM({a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}, compute))
SPOKE_CUBLAS_SIZED(cublasGemmBatchedEx, (SPOKE_HEAD, SPOKE_OPERANDS, Int count, int compute, int),
                   SPOKE_GEMM({a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}, compute, count, true))
SPOKE_CUBLAS_SIZED(cublasGemmStridedBatchedEx,
                   (SPOKE_HEAD, const void* a, int a_type, Int lda, int64_t stride_a, const void* b, int b_type,
                    Int ldb, int64_t stride_b, const void* beta, void* c, int c_type, Int ldc, int64_t stride_c,
                    Int count, int compute, int),
                   SPOKE_GEMM({a, a_type, lda, stride_a}, {b, b_type, ldb, stride_b}, {c, c_type, ldc, stride_c},
                              compute, count))

} // namespace spoke::cublas
