// sycl::reduction in each of its forms.
#include "tests/support/needs.hpp"
#include "tests/support/on_device.hpp"

#include <complex>

namespace {

using sycl::property::reduction::initialize_to_identity;

// Has no default constructor and no identity.
struct Extreme {
  Extreme(int value, int index) : value(value), index(index) {}
  int value;
  int index;
};

int value_at(std::size_t i) { return int(scramble(i) % 2001) - 1000; }

template <int Dimensions> void check_visits_each_point_once(sycl::range<Dimensions> extent) {
  auto result = shared<std::uint64_t>(2);
  test_queue()
      .parallel_for(extent, sycl::reduction(&result[0], sycl::plus<>()), sycl::reduction(&result[1], sycl::bit_xor<>()),
                    [=](sycl::item<Dimensions> item, auto& count, auto& hash) {
                      ++count;
                      hash ^= scramble(item.get_linear_id()) + item.get_range(0);
                    })
      .wait();
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < extent.size(); ++i) hash ^= scramble(i) + extent[0];
  CHECK(result[0] == extent.size());
  CHECK(result[1] == hash);
}

} // namespace

TEST_CASE("a range of any shape is visited exactly once") {
  for (const std::size_t size : {0, 1, 15, 16, 17, 1000, 100003}) check_visits_each_point_once(sycl::range(size));
  for (const auto [rows, columns] : {std::pair(1, 1), {3, 1000}, {1000, 3}, {129, 67}, {0, 5}, {5, 0}})
    check_visits_each_point_once(sycl::range<2>(rows, columns));
  for (const sycl::range<3> extent : {sycl::range<3>(7, 5, 33), {40, 1, 1}, {1, 50, 2}, {3, 0, 4}})
    check_visits_each_point_once(extent);
}

TEST_CASE("a range on either side of 2^31 is indexed at full width" * too_large_to_simulate()) {
  auto result = shared<std::size_t>(1);
  for (const std::size_t size : {spoke::detail::longest_narrow_row, (std::size_t{1} << 31) + 5}) {
    test_queue()
        .parallel_for(sycl::range(size), sycl::reduction(result.data(), sycl::maximum<>()),
                      [](std::size_t i, auto& highest) { highest.combine(i); })
        .wait();
    CHECK(result[0] == size - 1);
  }
}

TEST_CASE("the old value takes part unless initialize_to_identity is given") {
  auto result = shared<int>(4);
  result = {100, 100, -5000, -5000};
  test_queue()
      .parallel_for(sycl::range(10), sycl::reduction(&result[0], sycl::plus<>()),
                    sycl::reduction(&result[1], sycl::plus<>(), initialize_to_identity{}),
                    sycl::reduction(&result[2], sycl::minimum<>()),
                    sycl::reduction(&result[3], 99, sycl::minimum<int>(), {initialize_to_identity{}}),
                    [](std::size_t i, auto& kept, auto& fresh, auto& lowest, auto& fresh_lowest) {
                      kept += int(i);
                      fresh.combine(int(i)).combine(1);
                      lowest.combine(int(i));
                      fresh_lowest.combine(int(i) + fresh_lowest.identity() - 90);
                    })
      .wait();
  CHECK(result == Shared<int>({145, 55, -5000, 9}, result.get_allocator()));
}

TEST_CASE("buffers of several types reduce in one nd_range kernel that has its own barriers") {
  float product = 2;
  bool all_small = true;
  short highest = -1;
  {
    sycl::buffer<float> product_buffer(&product, 1);
    sycl::buffer<bool> all_buffer(&all_small, 1);
    sycl::buffer<short, 2> highest_buffer(&highest, {1, 1});
    test_queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<short> tile(21, h);
      h.parallel_for<class WithBarriers>(
          sycl::nd_range<2>({6, 14}, {3, 7}), sycl::reduction(product_buffer, h, sycl::multiplies<>()),
          sycl::reduction(all_buffer, h, sycl::logical_and<>()), sycl::reduction(highest_buffer, h, sycl::maximum<>()),
          [=](sycl::nd_item<2> item, auto& times, auto& all, auto& most) {
            tile[item.get_local_linear_id()] = short(item.get_global_linear_id());
            sycl::group_barrier(item.get_group());
            most.combine(tile[20 - item.get_local_linear_id()]);
            all.combine(item.get_global_linear_id() < 83);
            if (item.get_local_linear_id() != 4) return;
            times *= 3.0F;
          });
    });
  }
  CHECK(product == 162);
  CHECK_FALSE(all_small);
  CHECK(highest == 83);
}

TEST_CASE("an nd_range of very many groups is combined in several steps" * too_large_to_simulate()) {
  auto result = shared<long>(1);
  const std::size_t size = 600000;
  test_queue()
      .parallel_for(sycl::nd_range<1>(size, 2), sycl::reduction(result.data(), sycl::plus<>()),
                    [](sycl::nd_item<1> item, auto& sum) { sum += long(item.get_global_id(0)); })
      .wait();
  CHECK(result[0] == long(size * (size - 1) / 2));
}

TEST_CASE("an operation with no identity sees only real values") {
  Shared<Extreme> result(2, Extreme(-2000, -1), Shared<Extreme>::allocator_type(test_queue()));
  const auto better = [](Extreme a, Extreme b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
  };
  test_queue()
      .parallel_for(sycl::range(5000), sycl::reduction(&result[0], better), sycl::reduction(&result[1], better),
                    [](sycl::id<1> i, auto& best, auto&) {
                      if (value_at(i) < -100) best.combine({value_at(i), int(i)});
                    })
      .wait();
  Extreme want(-2000, -1);
  for (int i = 0; i < 5000; ++i)
    if (value_at(i) < -100) want = better(want, {value_at(i), i});
  CHECK(result[0].value == want.value);
  CHECK(result[0].index == want.index);
  CHECK(result[1].index == -1);
  CHECK_THROWS_AS(sycl::reduction(&result[0], better, initialize_to_identity{}), sycl::exception);
}

TEST_CASE("spans, vectors and complex numbers reduce") {
  constexpr int size = 20000;
  auto bins = shared<unsigned>(100);
  auto vector = shared<sycl::int4>(1);
  auto number = shared<std::complex<float>>(1);
  bins[3] = 1000;
  test_queue()
      .parallel_for(sycl::range(size), sycl::reduction(sycl::span<unsigned, 100>(bins.data(), 100), sycl::plus<>()),
                    sycl::reduction(vector.data(), sycl::int4(0), sycl::plus<>()),
                    sycl::reduction(number.data(), sycl::plus<>()),
                    [](sycl::id<1> i, auto& histogram, auto& sums, auto& total) {
                      histogram[scramble(i) % 100] += 1;
                      sums += sycl::int4(1, 2, 3, int(i) % 2);
                      total += std::complex<float>(1, -2);
                    })
      .wait();
  std::vector<unsigned> want(100);
  want[3] = 1000;
  for (int i = 0; i < size; ++i) ++want[scramble(i) % 100];
  CHECK(std::equal(want.begin(), want.end(), bins.begin()));
  CHECK(vector[0].y() == 2 * size);
  CHECK(vector[0].w() == size / 2);
  CHECK(number[0] == std::complex<float>(size, -2 * size));
}

TEST_CASE("a buffer of more than one element is refused") {
  sycl::buffer<int> two(2);
  CHECK_THROWS_WITH_AS(test_queue().submit([&](sycl::handler& h) { sycl::reduction(two, h, sycl::plus<>()); }),
                       doctest::Contains("exactly one element"), sycl::exception);
}
