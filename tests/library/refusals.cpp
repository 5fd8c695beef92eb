// Bad input is refused before anything runs, with the argument's name.
#include "tests/library/shapes.hpp"

#include <spoke/array.hpp>

#define REFUSED(call, text) CHECK_THROWS_WITH_AS(call, doctest::Contains(text), sycl::exception)

TEST_CASE("the algorithms name a bad argument") {
  sycl::queue& queue = test_queue();
  auto memory = shared<float>(100);
  float *data = memory.data(), *none = nullptr;
  REFUSED(spoke::reduce(queue, none, 1), "spoke::reduce: in is null");
  REFUSED(spoke::reduce(queue, data + 1, 100), "in needs 100 elements, but its allocation ends after 99");
  REFUSED(spoke::reduce(queue, data, -1), "in has a size of -1");
  REFUSED(spoke::random_uniform(queue, none, 1, 0), "out is null");
  REFUSED(spoke::random_uniform(queue, data, 1, 0, 1, 1), "lower must be less than upper");
  REFUSED(spoke::transpose(queue, data, 5, 5, data + 24), "out overlaps in");
  REFUSED(spoke::transpose(queue, data, 1ULL << 40U, 1ULL << 40U, data), "rows times columns");
  CHECK(spoke::reduce(queue, none, 0, 3.0F) == 3);
  setenv("SPOKE_SHAPE", "round", 1);
  REFUSED(spoke::reduce(queue, data, 1), "SPOKE_SHAPE is 'round'");
  unsetenv("SPOKE_SHAPE");
}

TEST_CASE("the BLAS routines name a bad argument") {
  using namespace spoke::blas;
  sycl::queue& queue = test_queue();
  auto memory = shared<float>(100);
  float *data = memory.data(), *none = nullptr;
  const auto a = row_major(data, 2, 3), b = column_major(data + 10, 3, 4), c = row_major(data + 50, 2, 4);
  REFUSED(gemm(queue, 1, a, b.transposed(), 0, c), "B is 4 x 3, but A is 2 x 3");
  REFUSED(gemm(queue, 1, a, b, 0, c.transposed()), "C is 4 x 2, but the product is 2 x 4");
  REFUSED(gemm(queue, 1, row_major(data, 2, 3, 2), b, 0, c), "the leading dimension of A is 2, but its rows have 3");
  REFUSED(gemm(queue, 1, a, row_major(none, 3, 4), 0, c), "B is null");
  REFUSED(gemm(queue, none, a, b, 0, c), "alpha is null");
  REFUSED(gemm(queue, 1, a.batch(2, 6), b, 0, c.batch(3, 8)), "A is a batch of 2");
  REFUSED(gemm(queue, 1, a, b, 0, c.batch(3, 40)), "C needs 88 elements");
  REFUSED(gemm(queue, 1, a, b, 0, row_major(data, 2, 4)), "C overlaps A");
  REFUSED(gemv(queue, 1, a, vector(data, 2), 0, vector(data + 50, 2)),
          "x has 2 elements, but the width of A (2 x 3) is 3");
  REFUSED(axpy(queue, 1, vector(data, 2), vector(data, 2, 0)), "y is written");
  REFUSED(dot(queue, vector(data, 2), vector(data, 3)), "y has 3 elements");
  REFUSED(spmv(queue, 1, csr_matrix(2, 2, 0, static_cast<int*>(nullptr), static_cast<int*>(nullptr), none),
               vector(data, 2), 0, vector(data + 2, 2)),
          "row_starts is null");
}

TEST_CASE("arrays name the shapes that do not fit") {
  const auto a = spoke::zeros(2, 3), b = spoke::zeros(3, 2);
  REFUSED(a + b, "operator+: one operand is 2 x 3, but a later one is 3 x 2");
  REFUSED(matmul(a, a), "left is 2 x 3, but right is 2 x 3");
  REFUSED(a.at(2, 0), "row 2, column 0 is outside 2 x 3");
  REFUSED(max(spoke::zeros(0)), "empty");
  REFUSED(spoke::set_array_queue(sycl::queue()), "in-order");
}
