// cuBLAS's conventions: column-major operands, increments, pointer modes, streams, graphs and status codes.
#include "tests/cuda/api.hpp"

#include <spoke/bfloat16.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <string>
#include <vector>

extern "C" {
int cublasCreate_v2(Handle*);
int cublasDestroy_v2(Handle);
int cublasSetStream_v2(Handle, Handle stream);
int cublasSetPointerMode_v2(Handle, int);
int cublasSetMathMode(Handle, int);
int cublasGetMathMode(Handle, int*);
const char* cublasGetStatusName(int);
int cublasSetVector(int n, int size, const void*, int, void*, int);
int cublasGetMatrix(int rows, int columns, int size, const void*, int, void*, int);
int cublasSaxpy_v2(Handle, int n, const float*, const float*, int, float*, int);
int cublasSscal_v2(Handle, int n, const float*, float*, int);
int cublasScopy_v2(Handle, int n, const float*, int, float*, int);
int cublasSdot_v2_64(Handle, std::int64_t n, const float*, std::int64_t, const float*, std::int64_t, float*);
int cublasSnrm2_v2(Handle, int n, const float*, int, float*);
int cublasSgemv_v2(Handle, int, int m, int n, const float*, const float*, int, const float*, int, const float*, float*,
                   int);
using Gemm = int(Handle, int, int, int m, int n, int k, const void*, const void*, int, const void*, int, const void*,
                 void*, int);
Gemm cublasSgemm_v2, cublasDgemm_v2, cublasHgemm;
int cublasSgemmBatched(Handle, int, int, int m, int n, int k, const void*, const void*, int, const void*, int,
                       const void*, void*, int, int count);
int cublasGemmStridedBatchedEx(Handle, int, int, int m, int n, int k, const void*, const void*, int, int, std::int64_t,
                               const void*, int, int, std::int64_t, const void*, void*, int, int, std::int64_t,
                               int count, int compute, int algorithm);
int cublasStrsm_v2();
}

namespace {

enum : int { ok = 0, not_initialised = 1, bad_value = 7, unsupported = 15 };
using Floats = std::vector<float>;

template <class T> struct OnDevice {
  explicit OnDevice(const std::vector<T>& values) : size(values.size()) {
    REQUIRE(cudaMalloc(&data, size * sizeof(T)) == success);
    REQUIRE(cublasSetVector(size, sizeof(T), values.data(), 1, data, 1) == ok);
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { cudaFree(data); }
  std::vector<T> read() const {
    std::vector<T> values(size);
    REQUIRE(cublasGetMatrix(size, 1, sizeof(T), data, size, values.data(), size) == ok);
    return values;
  }

  std::size_t size;
  T* data = nullptr;
};

struct Library {
  Library() { REQUIRE(cublasCreate_v2(&handle) == ok); }
  ~Library() { cublasDestroy_v2(handle); }
  Handle handle = nullptr;
};

/// Small whole numbers, whose products every type holds exactly.
template <class T> std::vector<T> whole_numbers(std::size_t n, unsigned seed) {
  std::vector<T> values(n);
  for (T& value : values)
    value = static_cast<T>(static_cast<float>(static_cast<int>((seed = seed * 1664525 + 1013904223) >> 30U) - 2));
  return values;
}

constexpr int m = 18, n = 23, k = 9, leading = 29, stride = leading * leading;

/// multiply(transa, transb, A, B, C) is to give C = 2 A B - C, for each of `count` matrices.
template <class In, class Out, class Multiply> void check_products(int count, const Multiply& multiply) {
  for (const int operations : {0, 1, 2, 3}) {
    const int transa = operations % 2, transb = operations / 2;
    const auto a = whole_numbers<In>(count * stride, 1), b = whole_numbers<In>(count * stride, 2);
    const auto c = whole_numbers<Out>(count * stride, 3);
    const OnDevice left(a), right(b);
    const OnDevice result(c);
    REQUIRE(multiply(transa, transb, left.data, right.data, result.data) == ok);
    const std::vector<Out> got = result.read();
    for (int i = 0; i < count * stride; ++i) {
      const int start = i / stride * stride, row = i % leading, column = i % stride / leading;
      double sum = 0;
      for (int j = 0; j < k; ++j)
        sum += static_cast<float>(a[start + (transa != 0 ? row * leading + j : j * leading + row)]) *
               static_cast<float>(b[start + (transb != 0 ? j * leading + column : column * leading + j)]);
      REQUIRE(static_cast<float>(got[i]) ==
              (row < m && column < n ? 2 * sum - static_cast<float>(c[i]) : static_cast<float>(c[i])));
    }
  }
}

template <class T> void check_gemm(Handle handle, Gemm* gemm, const T* factors) {
  check_products<T, T>(1, [&](int transa, int transb, T* a, T* b, T* c) {
    return gemm(handle, transa, transb, m, n, k, factors, a, leading, b, leading, factors + 1, c, leading);
  });
}

template <class In, class Out, class Scalar> void check_mixed(Handle handle, int in, int out, int compute) {
  const Scalar alpha = 2, beta = -1;
  check_products<In, Out>(3, [&](int transa, int transb, In* a, In* b, Out* c) {
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, &alpha, a, in, leading, stride, b, in, leading,
                                      stride, &beta, c, out, leading, stride, 3, compute, -1);
  });
}

bool is_restricted_to(const std::string& driver) {
  const char* restriction = std::getenv("SPOKE_RESTRICT");
  return restriction != nullptr && restriction == driver;
}

} // namespace

TEST_CASE_FIXTURE(Library, "GEMM takes each operation and type") {
  check_gemm(handle, cublasSgemm_v2, Floats{2, -1}.data());
  if (!is_restricted_to("intel-laptop")) check_gemm(handle, cublasDgemm_v2, std::vector<double>{2, -1}.data());
  check_mixed<_Float16, float, float>(handle, 2, 0, 68);
  check_mixed<spoke::bfloat16, spoke::bfloat16, float>(handle, 14, 14, 75);
  check_mixed<std::int8_t, int, int>(handle, 3, 10, 72);
  const std::vector<_Float16> factors{2, -1};
  check_gemm(handle, cublasHgemm, factors.data());
  REQUIRE(cublasSetPointerMode_v2(handle, 1) == ok);
  check_gemm(handle, cublasHgemm, OnDevice(factors).data);
}

TEST_CASE_FIXTURE(Library, "a batch may be a list of pointers" * doctest::skip(is_restricted_to("cl12")) *
                               doctest::description("plain buffers cannot follow them")) {
  const float alpha = 2, beta = -1;
  check_products<float, float>(2, [&](int transa, int transb, float* a, float* b, float* c) {
    const OnDevice lists(std::vector{a + stride, a, b + stride, b, c + stride, c});
    return cublasSgemmBatched(handle, transa, transb, m, n, k, &alpha, lists.data, leading, lists.data + 2, leading,
                              &beta, lists.data + 4, leading, 2);
  });
}

TEST_CASE_FIXTURE(Library, "vectors take increments, and results go where the pointer mode says") {
  const OnDevice x(Floats{1, 2, 3, 4, 5, 6}), y(Floats{10, 20, 30}), slots(Floats{2, 0});
  const float one = 1, zero = 0;
  float result = -1;
  REQUIRE(cublasSaxpy_v2(handle, 3, &one, x.data, -2, y.data, 1) == ok);
  CHECK(y.read() == Floats{15, 23, 31});
  REQUIRE(cublasSgemv_v2(handle, 1, 2, 3, &one, x.data, 2, x.data, -1, &zero, y.data, 1) == ok);
  CHECK(y.read() == Floats{4, 10, 16});
  REQUIRE(cublasSdot_v2_64(handle, 3, x.data, 1, y.data, 1, &result) == ok);
  CHECK(result == 72);
  REQUIRE(cublasSdot_v2_64(handle, 0, nullptr, 1, nullptr, 1, &result) == ok);
  CHECK(result == 0);
  REQUIRE(cublasScopy_v2(handle, 2, x.data + 2, 1, y.data, 2) == ok);
  REQUIRE(cublasSetPointerMode_v2(handle, 1) == ok);
  REQUIRE(cublasSscal_v2(handle, 2, slots.data, y.data, 2) == ok);
  REQUIRE(cublasSnrm2_v2(handle, 2, y.data, 2, slots.data + 1) == ok);
  CHECK(slots.read()[1] == doctest::Approx(10));
}

TEST_CASE_FIXTURE(Library, "work goes to the handle's stream, and into its capture") {
  const OnDevice x(Floats(5000, 1)), factors(Floats{0});
  Handle stream = nullptr, graph = nullptr, executable = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, 0) == success);
  REQUIRE(cublasSetStream_v2(handle, stream) == ok);
  REQUIRE(cudaStreamBeginCapture(stream) == success);
  const float three = 3;
  REQUIRE(cublasSscal_v2(handle, 5000, &three, x.data, 1) == ok);
  REQUIRE(cublasSetPointerMode_v2(handle, 1) == ok);
  REQUIRE(cublasSdot_v2_64(handle, 5000, x.data, 1, x.data, 1, factors.data) == ok);
  REQUIRE(cudaStreamEndCapture(stream, &graph) == success);
  CHECK(x.read()[0] == 1);
  REQUIRE(cudaGraphInstantiate(&executable, graph) == success);
  for (int turn = 0; turn < 2; ++turn) REQUIRE(cudaGraphLaunch(executable, stream) == success);
  // The default stream waits for it.
  CHECK(factors.read()[0] == 5000 * 81);
}

TEST_CASE_FIXTURE(Library, "bad input gets a status, and leaves no error in the runtime") {
  const OnDevice x(Floats(16, NAN));
  const float one = 1, zero = 0;
  const auto gemm = [&](Handle with, int transa, int rows, int lda, const float* alpha, const float* a) {
    return cublasSgemm_v2(with, transa, 0, rows, 2, 2, alpha, a, lda, x.data + 4, 2, &zero, x.data + 8, 2);
  };
  CHECK(gemm(nullptr, 0, 2, 2, &one, x.data) == not_initialised);
  CHECK(gemm(handle, 7, 2, 2, &one, x.data) == bad_value);
  CHECK(gemm(handle, 0, -1, 2, &one, x.data) == bad_value);
  CHECK(gemm(handle, 0, 2, 1, &one, x.data) == bad_value);
  CHECK(gemm(handle, 0, 2, 2, nullptr, x.data) == bad_value);
  CHECK(gemm(handle, 0, 2, 2, &one, nullptr) == bad_value);
  CHECK(gemm(handle, 0, 2, 100, &one, x.data) == bad_value);
  CHECK(gemm(handle, 0, 0, 2, &one, nullptr) == ok);
  CHECK(gemm(handle, 0, 2, 2, &zero, nullptr) == ok);
  CHECK(x.read()[11] == 0);
  CHECK(cublasSgemv_v2(handle, 0, 2, 2, &one, x.data, 2, x.data, 0, &zero, x.data + 8, 1) == bad_value);
  CHECK(cublasGemmStridedBatchedEx(handle, 0, 0, 1, 1, 1, &one, x.data, 0, 1, 0, x.data, 2, 1, 0, &zero, x.data + 8, 0,
                                   1, 0, 1, 68, -1) == unsupported);
  CHECK(cublasStrsm_v2() == unsupported);
  int mode = 0;
  CHECK(cublasSetMathMode(handle, 99) == bad_value);
  CHECK(cublasSetMathMode(handle, 3) + cublasGetMathMode(handle, &mode) == ok);
  CHECK(mode == 3);
  CHECK(std::string(cublasGetStatusName(bad_value)) == "CUBLAS_STATUS_INVALID_VALUE");
  CHECK(cudaGetLastError() == success);
}
