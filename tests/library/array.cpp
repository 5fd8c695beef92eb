// Arrays behave as values, and a formula is one kernel.
#include "tests/library/shapes.hpp"

#include <spoke/array.hpp>

using Floats = std::vector<float>;

TEST_CASE("a product of random matrices matches the host") {
  spoke::set_seed(7);
  const auto a = spoke::randn(37, 21), b = spoke::randn(21, 50);
  const spoke::array c = transpose(matmul(a, 2 * b));
  REQUIRE(c.rows() == 50);
  const Floats left = a.to_vector(), right = b.to_vector(), got = c.to_vector();
  CHECK(left[0] != right[0]);
  for (std::size_t i = 0; i < got.size(); ++i) {
    double wanted = 0;
    for (std::size_t k = 0; k < 21; ++k) wanted += 2.0 * left[i % 37 * 21 + k] * right[k * 50 + i / 37];
    REQUIRE(got[i] == doctest::Approx(wanted).epsilon(1e-5));
  }
  spoke::set_seed(7);
  CHECK(spoke::randn(37, 21).to_vector() == left);
  CHECK(matmul(a, spoke::identity(21)).to_vector() == left);
}

TEST_CASE("a formula keeps its operands' values, and its type") {
  spoke::array a(2, 2, Floats{1, 4, 9, 16});
  const auto formula = select(a > 2 && a != 16, sqrt(a) * 0.5 + spoke::ones(2, 2), -a);
  static_assert(std::is_same_v<decltype(formula)::value_type, float>);
  const spoke::array copy = a;
  a += 1;
  spoke::array written = copy;
  written.queue().fill(written.mutable_data(), 0.0F, 4);
  CHECK(eval(formula).to_vector() == Floats{-1, 2, 2.5F, -16});
  CHECK(copy.to_vector() == Floats{1, 4, 9, 16});
  CHECK(a.reshaped(1, 4).at(0, 3) == 17);
  CHECK(max(written) == 0);
  std::ostringstream text;
  text << spoke::map([](float x, int i) { return x * static_cast<float>(i); }, copy, spoke::iota<int>(2, 2));
  CHECK(text.str() == "0 4\n18 48\n");
}

TEST_CASE("reductions take formulas, and empty arrays work") {
  const auto x = spoke::iota<int>(1001);
  CHECK(sum(x * 1'000'000) == 500'500'000'000);
  CHECK(sum(x < 10) == 10);
  CHECK(min(abs(x - 2000)) == 1000);
  CHECK(mean(x * 0.5) == 250);
  const spoke::array<> none;
  CHECK(sum(none + 1) == 0);
  CHECK(matmul(spoke::zeros(2, 0), spoke::zeros(0, 2)).to_vector() == Floats(4));
}
