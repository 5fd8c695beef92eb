// The accuracy of the maths functions, against the C library in extended precision.
#include "checks.hpp"

#include <cmath>
#include <numbers>

using namespace kernel_test;

namespace {

constexpr long double pi = std::numbers::pi_v<long double>;

// The call, its reference and the error allowed in units in the last place. x is in (-1, 1) and y in (1, 9).
// clang-format off
#define LIBM(apply, name, ulps, ...) apply(sycl::name(__VA_ARGS__), std::name(__VA_ARGS__), ulps)
#define FOR_EACH_FUNCTION(apply) \
  LIBM(apply, acos, 4, x) LIBM(apply, acosh, 4, y) LIBM(apply, asin, 4, x) LIBM(apply, asinh, 4, x) \
  LIBM(apply, atan, 5, y) LIBM(apply, atanh, 5, x) LIBM(apply, atan2, 6, y, x) LIBM(apply, cbrt, 2, x) \
  LIBM(apply, ceil, 0, y) LIBM(apply, floor, 0, x) LIBM(apply, rint, 0, y) LIBM(apply, round, 0, y) \
  LIBM(apply, trunc, 0, -y) LIBM(apply, copysign, 0, y, x) LIBM(apply, cos, 4, y) LIBM(apply, cosh, 4, y) \
  LIBM(apply, erf, 16, x) LIBM(apply, erfc, 16, x) LIBM(apply, exp, 3, y) LIBM(apply, exp2, 3, y) \
  LIBM(apply, expm1, 3, x) LIBM(apply, fabs, 0, x) LIBM(apply, fdim, 1, y, x) LIBM(apply, fma, 1, x, y, y) \
  LIBM(apply, fmax, 0, x, -x) LIBM(apply, fmin, 0, x, -x) LIBM(apply, fmod, 0, y, x) LIBM(apply, hypot, 4, x, y) \
  LIBM(apply, lgamma, 64, y + 4) LIBM(apply, log, 3, y) LIBM(apply, log10, 3, y) LIBM(apply, log1p, 2, x) \
  LIBM(apply, log2, 3, y) LIBM(apply, logb, 0, x) LIBM(apply, pow, 16, y, x) LIBM(apply, remainder, 0, y, x) \
  LIBM(apply, sin, 4, y) LIBM(apply, sinh, 4, x) LIBM(apply, sqrt, 3, y) LIBM(apply, tan, 5, y) \
  LIBM(apply, tanh, 5, x) LIBM(apply, tgamma, 16, y) \
  apply(sycl::acospi(x), std::acos(x) / pi, 5) apply(sycl::asinpi(x), std::asin(x) / pi, 5) \
  apply(sycl::atanpi(y), std::atan(y) / pi, 5) apply(sycl::atan2pi(y, x), std::atan2(y, x) / pi, 6) \
  apply(sycl::cospi(x), std::cos(pi * x), 4) apply(sycl::sinpi(x), std::sin(pi * x), 4) \
  apply(sycl::tanpi(x), std::tan(pi * x), 6) apply(sycl::exp10(x), std::pow(10.L, x), 3) \
  apply(sycl::rsqrt(y), 1 / std::sqrt(y), 2) apply(sycl::powr(y, x), std::pow(y, x), 16) \
  apply(sycl::maxmag(x, -y), -y, 0) apply(sycl::minmag(x, -y), x, 0) apply(sycl::mad(y, y, y), y * y + y, 2) \
  apply(sycl::pown(y, -3), 1 / (y * y * y), 16) apply(sycl::rootn(x, 3), std::cbrt(x), 16)

#define APPROXIMATE(apply, space) \
  apply(space::cos(x), std::cos(x), 8192) apply(space::sin(x), std::sin(x), 8192) \
  apply(space::tan(x), std::tan(x), 8192) apply(space::exp(x), std::exp(x), 8192) \
  apply(space::exp2(x), std::exp2(x), 8192) apply(space::exp10(x), std::pow(10.L, x), 8192) \
  apply(space::log(y), std::log(y), 8192) apply(space::log2(y), std::log2(y), 8192) \
  apply(space::log10(y), std::log10(y), 8192) apply(space::sqrt(y), std::sqrt(y), 8192) \
  apply(space::rsqrt(y), 1 / std::sqrt(y), 8192) apply(space::recip(y), 1 / y, 8192) \
  apply(space::divide(x, y), x / y, 8192) apply(space::powr(y, x), std::pow(y, x), 8192)
#define FOR_EACH_APPROXIMATION(apply) APPROXIMATE(apply, sycl::native) APPROXIMATE(apply, sycl::half_precision)
// clang-format on

struct Reference {
  const char* call;
  long double value;
  int ulps;
};

#define REFERENCE(call, value, ulps) {#call, value, ulps},
#define COMPUTE(call, value, ulps) *out++ = call;

std::vector<Reference> exact_references(long double x, long double y) { return {FOR_EACH_FUNCTION(REFERENCE)}; }
std::vector<Reference> approximate_references(long double x, long double y) {
  return {FOR_EACH_APPROXIMATION(REFERENCE)};
}

template <class T, class Compute>
void check_accuracy(std::vector<Reference> (*references)(long double, long double), Compute compute) {
  constexpr std::size_t points = 32;
  const auto x_at = [](std::size_t i) { return static_cast<T>(2 * static_cast<int>(i) - 31) / 32; };
  const auto y_at = [](std::size_t i) { return static_cast<T>(37 + 8 * i) / 32; };
  const std::size_t count = references(0.5, 2).size();
  const Shared<T> device(points * count);
  queue()
      .parallel_for(points, [=, out = device.get()](std::size_t i) { compute(x_at(i), y_at(i), out + i * count); })
      .wait_and_throw();

  std::vector<T> host(count);
  for (std::size_t i = 0; i < points; ++i) {
    compute(x_at(i), y_at(i), host.data());
    const auto expected = references(x_at(i), y_at(i));
    for (std::size_t f = 0; f < count; ++f) {
      const auto [call, value, ulps] = expected[f];
      const long double allowed =
          value == 0 ? 0 : std::ldexp(ulps * std::numeric_limits<T>::epsilon(), std::ilogb(value));
      INFO(doctest::String(expected[f].call), " at x = ", x_at(i), ", y = ", y_at(i));
      CHECK(std::fabs(host[f] - value) <= allowed);
      CHECK(std::fabs(device[i * count + f] - value) <= allowed);
    }
  }
}

template <class T> void check_exact_functions() {
  check_accuracy<T>(exact_references, [](T x, T y, T* out) { FOR_EACH_FUNCTION(COMPUTE) });
}

} // namespace

TEST_CASE("float maths functions are as accurate as OpenCL requires") { check_exact_functions<float>(); }

TEST_CASE("double maths functions are as accurate as OpenCL requires" * needs_double()) {
  check_exact_functions<double>();
}

TEST_CASE("native and half-precision functions are near the exact ones") {
  check_accuracy<float>(approximate_references, [](float x, float y, float* out) { FOR_EACH_APPROXIMATION(COMPUTE) });
}

TEST_CASE("smoothstep of half follows the specification's formula") {
  on_host_and_device([](Checks opaque) {
    EXPECT(sycl::smoothstep(sycl::half(0), sycl::half(5), sycl::half(opaque(2.F))) == 0x1.68p-2F);
  });
}
