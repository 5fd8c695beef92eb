// <cmath>, <complex>, <algorithm> and their kin in kernels.
#include "tests/support/needs.hpp"
#include "tests/support/on_device.hpp"

#include <bit>
#include <complex>
#include <numeric>
#include <optional>
#include <string_view>
#include <variant>

namespace {

template <class Real> auto real_functions(int i) {
  const Real x = Real(0.03) + Real(i) / 70;
  int exponent = 0;
  int quotient = 0;
  Real whole = 0;
  const Real parts =
      std::frexp(x * 100, &exponent) + std::modf(x * 9, &whole) + std::remquo(x * 2, Real(0.3), &quotient);
  return std::array{std::sin(x),
                    std::cos(x),
                    std::tan(x),
                    std::asin(x),
                    std::acos(x),
                    std::atan2(x, 1 - x),
                    std::sinh(x),
                    std::acosh(x + 1),
                    std::exp(x),
                    std::exp2(x),
                    std::expm1(x),
                    std::log(x),
                    std::log10(x),
                    std::log1p(x),
                    std::pow(x, x + 2),
                    std::pow(x, Real(2)),
                    std::cbrt(x),
                    std::sqrt(x),
                    std::hypot(x, x + 1),
                    std::erf(x),
                    std::tgamma(x),
                    std::lgamma(x + 3),
                    std::fmod(x * 8, Real(0.75)),
                    std::ldexp(x, i % 5),
                    std::scalbn(x, -3),
                    std::nearbyint(x * 7),
                    std::copysign(x, Real(i % 2) - Real(0.5)),
                    std::fdim(x, Real(0.5)),
                    std::fma(x, x, x),
                    Real(std::lround(x * 11)),
                    Real(std::llrint(x * 13)),
                    Real(std::ilogb(x)),
                    Real(std::abs(i - 9)),
                    Real(std::div(i, 7).rem),
                    Real(std::fpclassify(Real(1) / Real(i % 3))),
                    Real(std::signbit(x - Real(0.5))),
                    Real(std::isnormal(Real(i % 4))),
                    parts + whole + Real(exponent + quotient)};
}

template <class Real> auto complex_functions(int i) {
  const std::complex<Real> z(Real(i % 8) * Real(0.7) - Real(2.4), Real(i >> 3) * Real(0.6) - Real(2));
  const std::complex<Real> w(Real(0.4), Real(i) / 40);
  const Real huge = std::numeric_limits<Real>::max() / 16;
  return std::array{z * w,
                    z / w,
                    z * huge / (w * huge),
                    Real(1) / z,
                    std::exp(z),
                    std::log(z),
                    std::sqrt(z),
                    std::pow(z, w),
                    std::pow(z, 3),
                    std::sin(z),
                    std::cos(z),
                    std::tan(z),
                    std::sinh(z),
                    std::cosh(z),
                    std::tanh(z),
                    std::asin(z),
                    std::acos(z),
                    std::atan(z),
                    std::asinh(z),
                    std::acosh(z),
                    std::atanh(z),
                    std::proj(z),
                    std::polar(std::abs(z), std::arg(z)),
                    std::conj(z) * std::norm(w)};
}

template <class Function> void check_close_to_host(double tolerance, const Function& function) {
  const auto results = on_device(64, function);
  for (int i = 0; i < 64; ++i)
    for (std::size_t k = 0; k < results[i].size(); ++k) {
      const auto want = function(i)[k];
      INFO("input ", i, ", function ", k);
      REQUIRE(std::abs(results[i][k] - want) <= tolerance * std::max<double>(1, std::abs(want)));
    }
}

} // namespace

TEST_CASE("<cmath> and <complex> agree with the host") {
  check_close_to_host(1e-5, [](int i) { return real_functions<float>(i); });
  check_close_to_host(1e-5, [](int i) { return complex_functions<float>(i); });
}

TEST_CASE("<cmath> and <complex> agree with the host in double" * needs_double()) {
  check_close_to_host(1e-13, [](int i) { return real_functions<double>(i); });
  check_close_to_host(1e-13, [](int i) { return complex_functions<double>(i); });
}

TEST_CASE("complex products and quotients keep their infinities") {
  check_same_as_host(4, [](int i) {
    const float infinity = std::numeric_limits<float>::infinity();
    const std::complex<float> edge(i % 2 ? infinity : 0.0F, i % 2 ? infinity : 0.0F);
    const std::complex<float> z(float(i) + 1, 0);
    return std::array{std::isinf((z * edge).real()), std::isinf((z / edge).real()), z / edge == 0.0F};
  });
}

TEST_CASE("<algorithm> and <numeric> work on private arrays") {
  check_same_as_host(50, [](int i) {
    std::array<int, 40> a{};
    std::array<int, 40> b{};
    std::generate(a.begin(), a.end(), [k = i * 40]() mutable { return int(scramble(k++) % 100); });
    std::copy_n(a.begin(), i % 40, b.begin());
    std::sort(a.begin(), a.end(), std::greater<>());
    std::reverse(a.begin(), a.end());
    std::rotate(b.begin(), b.begin() + i % 7, b.end());
    std::nth_element(b.begin(), b.begin() + 30, b.end());
    const long distinct = std::unique(a.begin(), a.end()) - a.begin();
    return std::array<long, 7>{distinct,
                               b[30],
                               std::lower_bound(a.begin(), a.begin() + distinct, i) - a.begin(),
                               std::accumulate(b.begin(), b.end(), 0),
                               *std::max_element(b.begin(), b.end()),
                               a == b,
                               std::clamp(std::gcd(i, 36), 2, 9)};
  });
}

TEST_CASE("vocabulary types work") {
  const std::tuple<char, int, float> captured{'a', 20, 0.5F};
  const std::optional<int> maybe = 7;
  check_same_as_host(30, [=](int i) {
    std::variant<int, float> either = i;
    if (i % 3 == 0) either = std::get<2>(captured) * float(i);
    constexpr std::string_view text = "spokes and wheels";
    const std::string_view word = text.substr(i % 9, 4);
    return std::array<long, 5>{std::visit([](auto x) { return long(x) * 2; }, either),
                               maybe.value() + std::get<1>(captured), long(word.find('e')), word.compare("okes") > 0,
                               std::popcount(scramble(i)) + std::countr_zero(unsigned(i)) +
                                   std::rotl(unsigned(i), i) % 97};
  });
}

TEST_CASE("a failure in the standard library is an asynchronous error that names the user's line") {
  const std::array<int, 4> table{1, 2, 3, 4};
  const auto look_up = [=](int i) { return table.at(i); };
  const std::string place = "standard_library.cpp:" + std::to_string(__LINE__ - 1);
  CHECK(on_device(4, look_up)[3] == 4);
  CHECK_THROWS_WITH_AS(on_device(5, look_up), doctest::Contains(place.c_str()), sycl::exception);
  CHECK(on_device(4, look_up)[2] == 3);
}
