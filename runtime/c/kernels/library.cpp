// The library's routines, for types that are named at run time. This is the only part of the runtime with kernels.
#include "runtime/c/calls.hpp"

#include <spoke/algorithms.hpp>
#include <spoke/blas.hpp>

using namespace spoke::c;

namespace {

template <class T> spoke::blas::matrix<T> view_of(const spoke_matrix& given) {
  return {static_cast<T*>(given.data), given.rows, given.columns, given.leading, given.is_column_major == 0};
}

template <class T> T factor_from(double value, const char* name) {
  if constexpr (std::is_integral_v<T>)
    if (value != std::trunc(value) || std::abs(value) > INT32_MAX)
      refuse(std::string(name) + " must be a whole number of 32 bits");
  return static_cast<T>(value);
}

template <class In, class Out>
void multiply(sycl::queue& queue, double alpha, const spoke_matrix& a, const spoke_matrix& b, double beta,
              const spoke_matrix& c) {
  spoke::blas::gemm(queue, factor_from<Out>(alpha, "alpha"), view_of<const In>(a), view_of<const In>(b),
                    factor_from<Out>(beta, "beta"), view_of<Out>(c));
}

template <class T>
void reduce(sycl::queue& queue, spoke_operation operation, const void* data, size_t count, void* result) {
  const auto with = [&]<class Operation>(Operation combine) {
    const T value =
        spoke::reduce(queue, static_cast<const T*>(data), count, sycl::known_identity_v<Operation, T>, combine);
    std::memcpy(result, &value, sizeof value);
  };
  switch (operation) {
  case SPOKE_SUM: return with(sycl::plus<T>());
  case SPOKE_MINIMUM: return with(sycl::minimum<T>());
  case SPOKE_MAXIMUM: return with(sycl::maximum<T>());
  default: refuse_value("operation", operation);
  }
}

template <class Use> void with_reals(spoke_type type, void* data, const Use& use) {
  if (type != SPOKE_F32 && type != SPOKE_F64) refuse("type must be SPOKE_F32 or SPOKE_F64");
  type == SPOKE_F32 ? use(static_cast<float*>(data)) : use(static_cast<double*>(data));
}

} // namespace

spoke_status spoke_gemm(spoke_queue* queue, double alpha, const spoke_matrix* a, const spoke_matrix* b, double beta,
                        const spoke_matrix* c) {
  return call([&] {
    const auto is = [&](spoke_type in, spoke_type out) {
      return named(a, "a")->type == in && named(b, "b")->type == in && named(c, "c")->type == out;
    };
    const auto run = is(SPOKE_F32, SPOKE_F32)    ? multiply<float, float>
                     : is(SPOKE_F64, SPOKE_F64)  ? multiply<double, double>
                     : is(SPOKE_F16, SPOKE_F32)  ? multiply<sycl::half, float>
                     : is(SPOKE_BF16, SPOKE_F32) ? multiply<spoke::bfloat16, float>
                     : is(SPOKE_I8, SPOKE_I32)   ? multiply<int8_t, int32_t>
                                                 : nullptr;
    if (run == nullptr) refuse("the types of a, b and c are no combination that GEMM takes");
    run(spoke::queue_of(queue), alpha, *a, *b, beta, *c);
  });
}

spoke_status spoke_reduce(spoke_queue* queue, spoke_operation operation, spoke_type type, const void* data,
                          size_t count, void* result) {
  return call([&] {
    // A signed sum wraps as an unsigned one does, which is defined.
    const spoke_type as = operation == SPOKE_SUM && (type == SPOKE_I32 || type == SPOKE_I64) ? type + 1 : type;
    const auto run = as == SPOKE_F32   ? reduce<float>
                     : as == SPOKE_F64 ? reduce<double>
                     : as == SPOKE_I32 ? reduce<int32_t>
                     : as == SPOKE_U32 ? reduce<uint32_t>
                     : as == SPOKE_I64 ? reduce<int64_t>
                     : as == SPOKE_U64 ? reduce<uint64_t>
                                       : nullptr;
    if (run == nullptr) refuse("type must be a number of 32 or 64 bits");
    run(spoke::queue_of(queue), operation, data, count, named(result, "result"));
  });
}

spoke_status spoke_random_uniform(spoke_queue* queue, spoke_type type, void* data, size_t count, uint64_t seed,
                                  uint64_t offset, double lower, double upper) {
  return call([&] {
    with_reals(type, data, [&](auto* out) {
      spoke::random_uniform(spoke::queue_of(queue), out, count, {seed, offset}, lower, upper);
    });
  });
}

spoke_status spoke_random_normal(spoke_queue* queue, spoke_type type, void* data, size_t count, uint64_t seed,
                                 uint64_t offset, double mean, double deviation) {
  return call([&] {
    with_reals(type, data, [&](auto* out) {
      spoke::random_normal(spoke::queue_of(queue), out, count, {seed, offset}, mean, deviation);
    });
  });
}
