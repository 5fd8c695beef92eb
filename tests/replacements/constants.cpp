// Constant tables that are too large, or too many, for a driver.
#include "tests/replacements/external.hpp"
#include "tests/support/on_device.hpp"

namespace {

constexpr SparseTable<unsigned char, 70001> bytes(1);
constexpr SparseTable<float, 20000> reals(2);

template <int seed> constexpr short small[4] = {seed, 2 * seed, -seed, 7};

template <int... seed> int from_each(int i, std::integer_sequence<int, seed...>) {
  return (small<seed + 1>[(i + seed) % 4] + ...);
}

} // namespace

TEST_CASE("constant tables may together pass the driver's limit") {
  check_same_as_host(200, [](int i) {
    return std::array<float, 3>{float(bytes.values[70000 - i * 97]), reals.values[19999 - i * 97],
                                float("a string"[i % 9])};
  });
}

TEST_CASE("a kernel may have more constant tables than the driver has constant arguments") {
  check_same_as_host(8, [](int i) { return from_each(i, std::make_integer_sequence<int, 12>()); });
}

TEST_CASE("a pointer into a large table may be chosen at run time, and cross between files") {
  auto data = shared<long>(1);
  data[0] = 77;
  check_same_as_host(300, [global = data.data()](int i) {
    static constexpr long near[2] = {11, 22};
    const long own = i;
    const long* choices[] = {far_entry(i / 5 * 97), global, &near[i % 2], &own, far_entry(0)};
    return *choices[i % 5];
  });
}
