// Checks of arithmetic, against the host's.
#include "runtime/selftest/check.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace spoke::selftest {
namespace {

constexpr int count = 1000;

std::string integers(sycl::queue& queue) {
  expect_same_as_host(queue, count, [](int i) {
    std::uint64_t x = std::uint64_t{scramble(i)} << 32 | scramble(~i);
    for (int turn = 0; turn < i % 7; ++turn)
      x = x % 3 == 0 ? x / (scramble(turn) | 1) + sycl::popcount(x) : sycl::mul_hi(x, x) ^ x << sycl::clz(x | 1);
    return x + static_cast<std::int8_t>(x) + static_cast<std::uint64_t>(static_cast<std::int64_t>(x) >> i % 64);
  });
  return "";
}

/// From 0.5 to 8.3, and exact in every type.
template <class T> T argument(int i) { return static_cast<T>(static_cast<float>(i + 64) / 128); }

template <class T> std::string maths(sycl::queue& queue) {
  if (std::is_same_v<T, double>) skip_without(queue, sycl::aspect::fp64, "double");
  constexpr std::array names{"x / 3, case", "sqrt, case", "exp, case",   "log, case", "sin, case",
                             "cos, case",   "pow, case",  "atan2, case", "fma, case", "floor, case"};
  const auto results = on_device(queue, count, [](int i) {
    const T x = argument<T>(i), y = argument<T>(count - i);
    return std::array{x / 3,        sycl::sqrt(x),   sycl::exp(x),      sycl::log(x),       sycl::sin(x),
                      sycl::cos(x), sycl::pow(x, y), sycl::atan2(x, y), sycl::fma(x, y, x), sycl::floor(x)};
  });
  for (int i = 0; i < count; ++i) {
    const long double x = argument<T>(i), y = argument<T>(count - i);
    const std::array wanted{x / 3,       std::sqrt(x),   std::exp(x),      std::log(x), std::sin(x),
                            std::cos(x), std::pow(x, y), std::atan2(x, y), x * y + x,   std::floor(x)};
    // OpenCL allows pow an error of 16 units in the last place, and the others less.
    for (std::size_t function = 0; function < names.size(); ++function)
      expect(names[function], i, results[i][function], wanted[function], 16 * std::numeric_limits<T>::epsilon());
  }
  return "";
}

std::string halves(sycl::queue& queue) {
  skip_without(queue, sycl::aspect::fp16, "half");
  const auto values = allocate<sycl::half>(queue, count);
  const auto step = [](sycl::half x) {
    const sycl::half square = x * x;
    return square + static_cast<sycl::half>(0.1F);
  };
  for (int i = 0; i < count; ++i) values[i] = argument<float>(i);
  queue.parallel_for(count, [=, values = values.get()](sycl::id<1> i) { values[i] = step(values[i]); });
  queue.wait_and_throw();
  for (int i = 0; i < count; ++i)
    expect("element", i, static_cast<float>(values[i]), static_cast<float>(step(argument<float>(i))));
  return "";
}

} // namespace

std::vector<Check> number_checks() {
  return {{"integers", integers}, {"float maths", maths<float>}, {"double maths", maths<double>}, {"half", halves}};
}

} // namespace spoke::selftest
