// The BLAS routines agree with sums in long double, on ragged sizes and in each layout.
#include "tests/library/shapes.hpp"

#include <spoke/blas.hpp>

#include <span>

namespace {

using namespace spoke::blas;
using Exact = long double;

template <class T> Exact exact(T value) {
  if constexpr (std::is_arithmetic_v<T>)
    return value;
  else
    return static_cast<float>(value);
}

template <class T>
constexpr Exact rounding = std::is_integral_v<T>                ? 0
                           : std::is_same_v<T, spoke::bfloat16> ? 0x1p-8
                           : sizeof(T) == 2                     ? 0x1p-11
                           : sizeof(T) == 4                     ? 0x1p-24
                                                                : 0x1p-53;

/// `size` is the sum of the terms' magnitudes.
template <class T> void require_near(T got, Exact wanted, Exact size) {
  if (!(std::abs(exact(got) - wanted) <= 64 * rounding<sum_type<T>> * size + rounding<T> * (std::abs(wanted) + 1e-4L)))
    FAIL(exact(got), " is not ", wanted, ", by ", exact(got) - wanted);
}

template <class T> Shared<T> numbers(size_t n, size_t seed) {
  return filled<T>(n, [&](size_t i) { return noise(i + (seed << 32U)) * (std::is_integral_v<T> ? 127 : 1); });
}

/// A batch of matrices with gaps between their lines and between one another.
template <class T> struct Padded {
  Padded(size_t rows, size_t columns, bool by_rows, size_t count, size_t seed)
      : leading((by_rows ? columns : rows) + 3), stride(leading * (by_rows ? rows : columns) + 5),
        memory(numbers<T>(count * stride, seed)),
        view{memory.data(), rows, columns, leading, by_rows, count, static_cast<std::ptrdiff_t>(stride)} {}
  size_t index(size_t matrix, size_t row, size_t column) const {
    return matrix % view.count * stride + view.offset(row, column);
  }
  Exact at(size_t matrix, size_t row, size_t column) const { return exact(memory[index(matrix, row, column)]); }

  size_t leading, stride;
  Shared<T> memory;
  matrix<T> view;
};

template <class In, class Out>
void check_gemm(sycl::queue& queue, std::array<size_t, 4> shape, unsigned layouts, int beta, bool as_list = false) {
  const auto [m, n, k, count] = shape;
  INFO(m, " x ", n, " x ", k, ", ", count, " times, layouts ", layouts);
  Padded<In> a(m, k, (layouts & 1U) != 0, count, 1), b(k, n, (layouts & 2U) != 0, as_list ? count : 1, 2);
  Padded<Out> c(m, n, (layouts & 4U) != 0, count, 3);
  if (beta == 0 && !std::is_integral_v<Out>)
    for (size_t i = 0; i < count * m * n; ++i)
      c.memory[c.index(i / n / m, i / n % m, i % n)] =
          static_cast<Out>(std::numeric_limits<sum_type<Out>>::quiet_NaN());
  const auto before = c.memory;
  const auto alpha = filled<sum_type<Out>>(1, [](size_t) { return 2; });
  if constexpr (std::is_same_v<In, float>) {
    const auto pointers = filled<float*>(3 * count, [&](size_t i) {
      return (i < count ? a : i < 2 * count ? b : c).view.start(i % count);
    });
    if (as_list)
      gemm(queue, alpha.data(), a.view.list(count, &pointers[0]), b.view.list(count, &pointers[count]), beta,
           c.view.list(count, &pointers[2 * count]))
          .wait();
  }
  if (!as_list) gemm(queue, alpha.data(), a.view, b.view, beta, c.view).wait();
  for (size_t i = 0; i < count * m * n; ++i) {
    const size_t matrix = i / n / m, row = i / n % m, column = i % n, at = c.index(matrix, row, column);
    Exact sum = beta == 0 ? 0 : beta * exact(before[at]), size = std::abs(sum);
    for (size_t j = 0; j < k; ++j) {
      sum += 2 * a.at(matrix, row, j) * b.at(matrix, j, column);
      size += std::abs(2 * a.at(matrix, row, j) * b.at(matrix, j, column));
    }
    require_near(c.memory[at], sum, size);
    c.memory[at] = before[at];
  }
  CHECK(std::ranges::equal(std::as_bytes(std::span(c.memory)), std::as_bytes(std::span(before))));
}

template <class T> void check_vectors(sycl::queue& queue) {
  for (const size_t n : sizes({0, 1, 33, 4099, 100'003}))
    for (const std::ptrdiff_t stride : {1, -2}) {
      auto xs = numbers<T>(2 * n + 1, 1), ys = numbers<T>(n, 2);
      const vector x(xs.data() + (stride < 0 ? 2 * n : 0), n, stride), y(ys.data(), n);
      Exact product = 0, size = 0, squares = 0;
      for (size_t i = 0; i < n; ++i) {
        product += Exact{x[i]} * y[i];
        size += std::abs(x[i] * y[i]);
        squares += Exact{x[i]} * x[i];
      }
      require_near(dot(queue, x, y), product, size);
      require_near(nrm2(queue, x), std::sqrt(squares), std::sqrt(squares));
      const auto before = ys;
      axpy(queue, -3, x, y).wait();
      for (size_t i = 0; i < n; ++i) require_near(y[i], before[i] - 3 * Exact{x[i]}, 4);
    }
  for (const T scale : {std::numeric_limits<T>::max() / 8, std::numeric_limits<T>::min() * 8}) {
    const auto extreme = filled<T>(2, [&](size_t i) { return scale * static_cast<T>(3 + i); });
    CHECK(nrm2(queue, vector(extreme.data(), 2)) / scale == doctest::Approx(5));
  }
}

} // namespace

TEST_CASE("axpy, dot and nrm2 take any size and stride") { in_both_shapes(check_vectors<float>); }

TEST_CASE("gemm of floats takes any size, layout and batch") {
  in_both_shapes([](sycl::queue& queue) {
    for (unsigned layouts = 0; layouts < 8; ++layouts)
      check_gemm<float, float>(queue, {19, 53, 21, 2}, layouts, static_cast<int>(layouts % 3));
    for (const std::array<size_t, 4> shape : {std::array<size_t, 4>{0, 5, 5, 1},
                                              {5, 5, 0, 2},
                                              {1, 1, 1, 1},
                                              {3, 4, 5, 70},
                                              {200, 1, 9, 1},
                                              {65, 97, 67, 1}})
      check_gemm<float, float>(queue, shape, 7, -1);
    if (!has_only_plain_buffers()) check_gemm<float, float>(queue, {17, 50, 9, 3}, 5, 1, true);
  });
}

TEST_CASE("gemm adds narrow types up in 32 bits") {
  in_both_shapes([](sycl::queue& queue) {
    check_gemm<sycl::half, sycl::half>(queue, {17, 50, 70, 2}, 3, 1);
    check_gemm<spoke::bfloat16, spoke::bfloat16>(queue, {50, 17, 70, 1}, 4, 0);
    check_gemm<std::int8_t, std::int32_t>(queue, {17, 50, 70, 2}, 5, 3);
  });
}

TEST_CASE("the routines take doubles" * needs_double()) {
  in_both_shapes([](sycl::queue& queue) {
    check_gemm<double, double>(queue, {19, 53, 70, 2}, 1, 1);
    check_vectors<double>(queue);
  });
}

TEST_CASE("gemv takes both layouts") {
  in_both_shapes([](sycl::queue& queue) {
    for (const auto& [m, n] : {std::pair<size_t, size_t>{0, 3}, {3, 0}, {1, 1}, {37, 300}, {1030, 19}, {2, 9001}})
      for (const bool by_rows : {true, false}) {
        const Padded<float> a(m, n, by_rows, 1, 1);
        auto x = numbers<float>(n, 2), y = numbers<float>(2 * m, 3);
        const auto before = y;
        gemv(queue, 2, a.view, vector(x.data(), n), -1, vector(y.data(), m, 2)).wait();
        for (size_t row = 0; row < m; ++row) {
          Exact sum = -before[2 * row];
          for (size_t column = 0; column < n; ++column) sum += 2 * a.at(0, row, column) * x[column];
          require_near(y[2 * row], sum, n + 1);
          REQUIRE(y[2 * row + 1] == before[2 * row + 1]);
        }
      }
  });
}

TEST_CASE("sparse products take empty and long rows, and report a broken index") {
  in_both_shapes([](sycl::queue& queue) {
    constexpr size_t rows = 301, columns = 77, width = 19;
    auto starts = shared<int>(rows + 1);
    for (size_t row = 0; row < rows; ++row)
      starts[row + 1] = starts[row] + static_cast<int>(row == 5 ? 500 : scramble(row) % 9);
    auto places = filled<int>(starts[rows], [](size_t i) { return (scramble(i) >> 20U) % columns; });
    const auto values = numbers<float>(places.size(), 1);
    const csr_matrix a(rows, columns, values.size(), starts.data(), places.data(), values.data());
    for (const bool by_rows : {true, false}) {
      Padded<float> b(columns, width, by_rows, 1, 2), c(rows, width, true, 1, 3);
      auto y = filled<float>(rows, [](size_t) { return NAN; });
      const auto before = c.memory;
      spmm(queue, 2, a, b.view, 1, c.view);
      spmv(queue, 2, a, vector(b.memory.data(), columns, by_rows ? b.leading : 1), 0, vector(y.data(), rows));
      queue.wait_and_throw();
      for (size_t i = 0; i < rows * width; ++i) {
        const size_t row = i / width, at = c.index(0, row, i % width);
        Exact sum = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; ++entry)
          sum += 2 * values[entry] * b.at(0, places[entry], i % width);
        require_near(c.memory[at], sum + before[at], starts[row + 1] - starts[row] + 1);
        if (i % width == 0) require_near(y[row], sum, starts[row + 1] - starts[row]);
      }
    }
    places[40] = -1;
    auto x = shared<float>(columns), y = shared<float>(rows);
    spmv(queue, 1, a, vector(x.data(), columns), 0, vector(y.data(), rows));
    CHECK_THROWS_WITH(queue.wait_and_throw(), doctest::Contains("entry_columns"));
  });
}

TEST_CASE("bfloat16 rounds to the nearest, and ties to even") {
  const auto through = [](float value) { return static_cast<float>(spoke::bfloat16(value)); };
  CHECK(through(1 + 0x1p-8F) == 1);
  CHECK(through(1 + 0x3p-8F) == 1 + 0x1p-6F);
  CHECK(through(FLT_MAX) == INFINITY);
  CHECK(std::isnan(through(sycl::bit_cast<float>(0x7F800001))));
}
