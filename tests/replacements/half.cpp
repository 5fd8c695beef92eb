// Every value of half, against the host's arithmetic.
#include "tests/support/needs.hpp"
#include "tests/support/on_device.hpp"

namespace {

using sycl::half;

constexpr int all_values = 1 << 16;

half with_bits(std::uint64_t bits) { return sycl::bit_cast<half>(static_cast<std::uint16_t>(bits)); }

/// The payload of a NaN is the device's choice.
unsigned bits_of(half value) { return sycl::isnan(value) ? 0x7E00 : sycl::bit_cast<std::uint16_t>(value); }

/// The tie between the half with these bits and the next one out, moved by some steps of its own last place.
template <class Real, class Bits> Real near_tie(int bits, int steps) {
  const int magnitude = bits & 0x7FFF;
  const Real next = magnitude == 0x7BFF ? 65536 : Real(with_bits(magnitude + 1));
  const Real tie = sycl::bit_cast<Real>(sycl::bit_cast<Bits>((Real(with_bits(magnitude)) + next) / 2) + steps);
  return magnitude > 0x7BFF ? Real(with_bits(bits)) : bits == magnitude ? tie : -tie;
}

template <class Function> void check_all_values(const Function& function) {
  const auto results = on_device(all_values, function);
  int first_wrong = 0;
  while (first_wrong < all_values && results[first_wrong] == function(first_wrong)) ++first_wrong;
  CHECK(first_wrong == all_values);
}

} // namespace

TEST_CASE("every half converts, compares and computes as on the host") {
  REQUIRE(test_queue().get_device().has(sycl::aspect::fp16));
  check_all_values([](int bits) {
    const half x = with_bits(bits), y = with_bits(scramble(bits) >> 48);
    return std::array<unsigned, 12>{sycl::isnan(x) ? 1 : sycl::bit_cast<unsigned>(float(x)),
                                    bits_of(near_tie<float, unsigned>(bits, -1)),
                                    bits_of(near_tie<float, unsigned>(bits, 0)),
                                    bits_of(near_tie<float, unsigned>(bits, 1)),
                                    bits_of(x + y),
                                    bits_of(x * y),
                                    bits_of(x / y),
                                    bits_of(-sycl::fabs(x)),
                                    bits_of(sycl::floor(x)),
                                    bits_of(half(bits * 3 - 90000)),
                                    sycl::isfinite(x) ? unsigned(int(x)) : 0,
                                    (x < y) + 2U * (x == y) + 4U * (x >= y)};
  });
}

TEST_CASE("a double is rounded to half once" * needs_double()) {
  check_all_values([](int bits) {
    const double far = sycl::bit_cast<double>(scramble(bits));
    return std::array{bits_of(near_tie<double, std::uint64_t>(bits, -1)),
                      bits_of(near_tie<double, std::uint64_t>(bits, 0)),
                      bits_of(near_tie<double, std::uint64_t>(bits, 1)), bits_of(far)};
  });
}

TEST_CASE("half may be captured, and kept in vectors, tables and every kind of memory") {
  constexpr int count = 16;
  auto values = shared<sycl::half4>(count);
  const auto initial = [](int i) { return sycl::half4(half(i), half(-0.5F), half(0x1p-24F), half(60000)); };
  const auto combine = [scale = half(1.5F), shift = sycl::half4(half(0x1p-23F))](sycl::half4 value, int i) {
    static constexpr half table[3] = {0.1F, -7.0F, 0x1p-20F};
    half own[4] = {};
    for (int k = 0; k <= i % 4; ++k) own[k] = value[k] * scale;
    return value * scale + shift + table[i % 3] + own[i / 4];
  };
  for (int i = 0; i < count; ++i) values[i] = initial(i);
  test_queue().submit([&](sycl::handler& group) {
    const sycl::local_accessor<sycl::half4> tile(count, group);
    group.parallel_for(sycl::nd_range<1>(count, count), [=, data = values.data()](sycl::nd_item<1> item) {
      const int i = int(item.get_local_id(0));
      tile[i] = data[i];
      sycl::group_barrier(item.get_group());
      data[i] = combine(tile[i ^ 1], i);
    });
  });
  test_queue().wait_and_throw();
  for (int i = 0; i < count; ++i)
    for (int k = 0; k < 4; ++k) CHECK(bits_of(values[i][k]) == bits_of(combine(initial(i ^ 1), i)[k]));
}
