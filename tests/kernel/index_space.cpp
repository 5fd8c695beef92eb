// id, range, item, nd_item and multi_ptr.
#include "checks.hpp"

using namespace kernel_test;
using sycl::id, sycl::range;

static_assert(id(1, 2) + range(3, 4) * 2 == id(7, 10) && (id(1, 5, 3) < 3) == id(1, 0, 0) &&
              range(2, 3, 4).size() == 24);
static_assert(12 / range(3, 4) == range(4, 3) && -id(1, 0) == id(~std::size_t{0}, 0) && id<3>() == id(0, 0, 0));
static_assert(sycl::nd_range<2>({8, 6}, {4, 2}).get_group_range() == range(2, 3));
static_assert(!std::is_convertible_v<id<2>, std::size_t> && !std::is_convertible_v<range<1>, std::size_t>);
static_assert(std::is_convertible_v<int*, sycl::global_ptr<int>> &&
              !std::is_convertible_v<int*, sycl::raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::raw_global_ptr<const int>, sycl::raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::raw_local_ptr<int>, sycl::raw_global_ptr<int>>);

TEST_CASE("a one-dimensional id acts as a number, and a multi_ptr as a pointer") {
  on_host_and_device([](Checks opaque) {
    enum { three = 3 };
    id<1> i = opaque(3);
    int values[5] = {10, 11, 12, 13, 14};
    EXPECT(is<id<1>>(i + 1) && is<float>(i * 0.5F) && i * 0.5F == 1.5F && 1.5F / i == 0.5F);
    EXPECT(i == three && 3U == i && i != 0 && i < 4 && !(i < 2.5F) && i % 2 == 1);
    EXPECT(values[i] == 13 && values[i - 1] == 12 && *(values + i) == 13);
    EXPECT(i++ == 3);
    EXPECT((i *= 2) == 8);
    EXPECT(--i == 7);

    auto p = sycl::address_space_cast<sycl::access::address_space::private_space, sycl::access::decorated::yes>(values);
    const sycl::raw_private_ptr<const int> start = p;
    const sycl::raw_private_ptr<void> untyped = p;
    EXPECT(*p++ == 10);
    EXPECT(p[opaque(1)] == 12 && *(p + 3) == 14 && p - start == 1 && start < p);
    EXPECT(p != nullptr && sycl::raw_global_ptr<int>() == nullptr &&
           *static_cast<sycl::raw_private_ptr<int>>(untyped) == 10);
  });
}

TEST_CASE("a range kernel may take an item, an id, an integer or auto") {
  constexpr std::size_t count = 1031;
  const Shared<int> sums(count + 1);
  int* out = sums.get();
  queue().parallel_for(range(count), [=](sycl::item<1, false> i) { out[i] += i.get_range(0) == count ? 1 : 0; });
  queue().parallel_for(range(count), [=](id<1> i) { out[i] += 2; });
  queue().parallel_for(range(count), [=](int i) { out[i] += 4; });
  queue().parallel_for(range(count), [=](auto i) { out[i] += i * 8; }).wait_and_throw();
  for (std::size_t i = 0; i < count; ++i) REQUIRE(sums[i] == 7 + 8 * i);
  CHECK(sums[count] == 0);
}

TEST_CASE("an item is numbered with the last dimension fastest, from its offset") {
  const range extent(3, 5, 7);
  const Shared<id<3>> points(extent.size());
  queue()
      .submit([&](sycl::handler& h) {
        h.parallel_for(extent, id(10, 20, 30), [out = points.get()](sycl::item<3> i) { out[i.get_linear_id()] = i; });
      })
      .wait_and_throw();
  for (std::size_t i = 0; i < extent.size(); ++i) REQUIRE(points[i] == id(10 + i / 35, 20 + i / 7 % 5, 30 + i % 7));
}

TEST_CASE("an nd_item knows its place in its group and in the launch") {
  struct Place {
    id<3> global, local, group;
    std::size_t local_linear, group_linear, middle;
    bool ranges_match, leader;
  };
  const sycl::nd_range<3> launch({4, 9, 20}, {2, 3, 5});
  const Shared<Place> places(launch.get_global_range().size());
  queue()
      .parallel_for(launch,
                    [=, out = places.get()](sycl::nd_item<3> i) {
                      const auto group = i.get_group();
                      const bool ranges_match = i.get_nd_range() == launch &&
                                                group.get_group_range() == range(2, 3, 4) &&
                                                group.get_local_linear_range() == 30;
                      out[i.get_global_linear_id()] = {
                          i.get_global_id(),       i.get_local_id(),   group.get_group_id(), i.get_local_linear_id(),
                          i.get_group_linear_id(), i.get_global_id(1), ranges_match,         group.leader()};
                    })
      .wait_and_throw();
  for (std::size_t i = 0; i < launch.get_global_range().size(); ++i) {
    const std::size_t x = i / 180, y = i / 20 % 9, z = i % 20;
    const Place& place = places[i];
    REQUIRE(place.global == id(x, y, z));
    REQUIRE(place.local == id(x % 2, y % 3, z % 5));
    REQUIRE(place.group == id(x / 2, y / 3, z / 5));
    REQUIRE(place.local_linear == x % 2 * 15 + y % 3 * 5 + z % 5);
    REQUIRE(place.group_linear == x / 2 * 12 + y / 3 * 4 + z / 5);
    REQUIRE(place.middle == y);
    REQUIRE(place.ranges_match);
    REQUIRE(place.leader == (place.local_linear == 0));
  }
}

TEST_CASE("a work-group copies between global and local memory with a stride") {
  constexpr std::size_t count = 21;
  const Shared<int> memory(5 * count);
  for (std::size_t i = 0; i < 2 * count; ++i) memory[i] = sample(i);
  queue()
      .submit([&](sycl::handler& h) {
        const sycl::local_accessor<int> tile(count, h);
        h.parallel_for(sycl::nd_range<1>(8, 8), [=, data = memory.get()](sycl::nd_item<1> i) {
          const sycl::decorated_local_ptr<int> local = tile;
          i.wait_for(i.async_work_group_copy(local, sycl::decorated_global_ptr<const int>(data), count, 2));
          i.get_group().async_work_group_copy(sycl::global_ptr<int>(data + 2 * count), local, count, 3).wait();
        });
      })
      .wait_and_throw();
  for (std::size_t i = 0; i < 3 * count; ++i) REQUIRE(memory[2 * count + i] == (i % 3 == 0 ? sample(i / 3 * 2) : 0));
}
