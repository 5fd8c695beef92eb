// SYCL_EXTERNAL: calls between files, with pointers into every address space.
#include "tests/frontend/language/external.hpp"
#include "tests/support/on_device.hpp"

TEST_CASE("an external function takes and returns scalars, structs and pointers") {
  auto data = shared<int>(2);
  data = {30, 40};
  check_same_as_host(12, [global = data.data()](int i) {
    static constexpr int constants[] = {1000, 2000};
    int mine[4] = {i, 2, 3, 4};
    const int sum = sum_and_mark(mine, i % 4, -1);
    const Sample sample = shifted({{1, 2, float(i)}, 5, i % 3 == 0 ? global : i % 3 == 1 ? constants : mine}, 0.5F);
    return std::array<long, 7>{sum,
                               mine[1],
                               sample.count + *sample.source,
                               long(sample.position[2] * 2),
                               long(both_roots(float(i * i)).second),
                               day_name(i % 3)[1],
                               through_own_array(mine, i % 4)};
  });
}

TEST_CASE("an external function may use local memory, barriers and group algorithms") {
  auto results = shared<int>(32);
  test_queue().submit([out = results.data()](sycl::handler& h) {
    const sycl::local_accessor<int> tile(16, h);
    h.parallel_for(sycl::nd_range<1>(32, 16), [=](sycl::nd_item<1> item) {
      out[item.get_global_id(0)] = neighbours_plus_total(item, &tile[0], int(item.get_global_id(0)));
    });
  });
  test_queue().wait_and_throw();
  for (int i = 0; i < 32; ++i) CHECK(results[i] == (i ^ 1) + (i < 16 ? 120 : 376));
}

TEST_CASE("a trap in an external function is reported") {
  CHECK_THROWS_WITH_AS(on_device(4, [](int i) { return day_name(i) != nullptr ? 1 : 0; }),
                       doctest::Contains("external_definitions.cpp"), sycl::exception);
}
