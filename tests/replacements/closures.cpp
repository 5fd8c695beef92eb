// Closures past the driver's limit on arguments, and ranges that no work-group divides.
#include "tests/support/on_device.hpp"

#include <algorithm>
#include <numeric>

TEST_CASE("a large closure may hold pointers, and accessors that are chosen at run time") {
  std::array<int, 1500> table{};
  std::iota(table.begin(), table.end(), 0);
  auto inputs = shared<int>(6);
  std::iota(inputs.begin(), inputs.end(), 10);
  std::array<std::vector<int>, 3> outputs{std::vector(6, 0), std::vector(6, 0), std::vector(6, 0)};
  {
    sycl::buffer first(outputs[0]), second(outputs[1]), third(outputs[2]);
    test_queue().submit([&](sycl::handler& group) {
      const std::array chosen{sycl::accessor(first, group), sycl::accessor(second, group)};
      const sycl::accessor fixed(third, group);
      group.parallel_for(6, [=, in = inputs.data() + 1](std::size_t i) {
        chosen[i % 2][i] = table[i * 299];
        fixed[i] = in[int(i) - 1];
      });
    });
  }
  test_queue().wait_and_throw();
  CHECK(outputs[0] == std::vector{0, 0, 598, 0, 1196, 0});
  CHECK(outputs[1] == std::vector{0, 299, 0, 897, 0, 1495});
  CHECK(outputs[2] == std::vector{10, 11, 12, 13, 14, 15});
}

TEST_CASE("each item of a range with prime extents runs once, and no other") {
  for (const sycl::range<3> range : {sycl::range(1, 1, 10007), sycl::range(3, 131, 17), sycl::range(257, 2, 1)}) {
    auto visits = shared<int>(range.size() + 1);
    test_queue().parallel_for(range, [data = visits.data(), last = range.size()](sycl::item<3> item) {
      ++data[std::min(item.get_linear_id(), last)];
    });
    test_queue().wait_and_throw();
    CHECK(std::size_t(std::count(visits.begin(), visits.end() - 1, 1)) == range.size());
    CHECK(visits.back() == 0);
  }
}
