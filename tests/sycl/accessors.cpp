// Accessors in kernels, in host tasks and on the host.
#include "tests/sycl/checks.hpp"

#include <unordered_set>

namespace {

int total(sycl::accessor<const int, 2> values) { // NOLINT(performance-unnecessary-value-param): kernels copy accessors.
  int sum = 0;
  for (const int value : values) sum += value;
  return sum;
}

struct increment {
  sycl::accessor<int> values;
  void operator()(sycl::item<1> item) const { values[item] += 1; }
};

} // namespace

TEST_CASE("a ranged accessor is indexed from its offset, and its pointer from the buffer's start") {
  sycl::queue queue;
  ints values = counting(24), seen(4);
  {
    sycl::buffer<int, 3> cube(values.data(), {2, 3, 4});
    sycl::buffer results(seen);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor part(cube, group, {1, 2, 2}, {1, 1, 2});
      const sycl::accessor out(results, group, sycl::write_only, sycl::no_init);
      group.single_task([=] {
        out[0] = part[0][1][0];
        out[1] = part[sycl::id(0, 0, 1)];
        out[2] = part.get_multi_ptr<sycl::access::decorated::no>()[5];
        out[3] = static_cast<int>(part.size() * 10 + part.get_offset()[2]);
        for (int& value : part) value = -value;
      });
    });
  }
  CHECK(seen == ints{22, 19, 5, 42});
  CHECK(ints(values.begin() + 16, values.end()) == ints{16, 17, -18, -19, 20, 21, -22, -23});
}

TEST_CASE("a kernel converts and copies accessors, and assigns to one of no dimensions") {
  sycl::queue queue;
  ints values = counting(12), result{0, 9};
  {
    sycl::buffer<int, 2> matrix(values.data(), {3, 4});
    sycl::buffer results(result);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor column(matrix, group, {3, 1}, {0, 2});
      const sycl::accessor<int, 0> sum(results, group);
      group.single_task([=] {
        auto copy = column;
        copy = column;
        sum = total(copy);
        sum += copy == column ? 100 : 0;
      });
    });
  }
  CHECK(result == ints{118, 9});
}

TEST_CASE("a placeholder serves many groups, each of which must require it") {
  sycl::queue queue;
  ints values{0, 10, 20};
  sycl::buffer buffer(values);
  const increment kernel{sycl::accessor(buffer, sycl::range(2), sycl::id(1))};
  CHECK(kernel.values.is_placeholder());
  for (int round = 0; round < 2; ++round) {
    queue.submit([&](sycl::handler& group) {
      group.parallel_for(2, kernel);
      group.require(kernel.values);
      group.require(kernel.values);
    });
  }
  CHECK_REFUSED(kernel_argument, "require", queue.parallel_for(2, kernel));
  CHECK(contents(buffer) == ints{0, 12, 22});
}

TEST_CASE("no_init on part of a buffer keeps the rest, gaps between rows included") {
  sycl::queue queue;
  const ints values = counting(9);
  sycl::buffer<int, 2> matrix(values.data(), {3, 3});
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor part(matrix, group, {2, 2}, {1, 1}, sycl::write_only, sycl::no_init);
    CHECK(part.has_property<sycl::property::no_init>());
    group.parallel_for(part.get_range(), [=](sycl::item<2> item) { part[item] = -1; });
  });
  CHECK(contents(matrix) == ints{0, 1, 2, 3, -1, -1, 6, -1, -1});
}

TEST_CASE("a host task gets host memory from accessors of either target") {
  sycl::queue queue;
  const ints values{1, 2, 3};
  sycl::buffer<int> source(values), destination(2);
  append_digit(queue, source, 5);
  const sycl::accessor placeholder(source, sycl::range(2), sycl::id(1), sycl::read_only_host_task);
  queue.submit([&](sycl::handler& group) {
    group.require(placeholder);
    const sycl::accessor out(destination, group, sycl::write_only);
    group.host_task([=, only_movable = std::make_unique<int>(1)] {
      out[0] = placeholder[0] + *only_movable;
      out[1] = *placeholder.get_pointer();
    });
  });
  CHECK(contents(destination) == ints{26, 15});
}

TEST_CASE("local accessors are aligned, apart, and shared within a work-group") {
  sycl::queue queue;
  shared_ints values(queue, 8);
  queue
      .submit([&](sycl::handler& group) {
        const sycl::local_accessor<char> bytes(3, group);
        const sycl::local_accessor<std::int64_t, 2> tile({2, 2}, group);
        const sycl::local_accessor<int, 0> base(group);
        CHECK(tile.byte_size() == 32);
        CHECK(base.size() == 1);
        group.parallel_for(sycl::nd_range<1>(8, 4), [=, out = values.data()](sycl::nd_item<1> item) {
          const std::size_t i = item.get_local_id(0);
          tile[i / 2][i % 2] = static_cast<std::int64_t>(i);
          if (i < 3) bytes[i] = 10;
          if (i == 0) base = static_cast<int>(100 * item.get_group(0));
          sycl::group_barrier(item.get_group());
          const sycl::local_accessor<const std::int64_t, 2> readable = tile;
          out[item.get_global_id(0)] = base + bytes[2] + static_cast<int>(readable.rbegin()[static_cast<int>(i)]);
        });
      })
      .wait();
  CHECK(values.copy() == ints{13, 12, 11, 10, 113, 112, 111, 110});
}

TEST_CASE("local memory needs an nd_range, and must fit") {
  sycl::queue queue;
  CHECK_REFUSED(kernel_argument, "nd_range", queue.submit([](sycl::handler& group) {
    group.single_task([local = sycl::local_accessor<int>(1, group)] { local[0] = 1; });
  }));
  CHECK_REFUSED(kernel_argument, "nd_range", queue.submit([](sycl::handler& group) {
    group.parallel_for(4, [local = sycl::local_accessor<int>(4, group)](sycl::id<1> i) { local[i] = 1; });
  }));
  const auto limit = queue.get_device().get_info<sycl::info::device::local_mem_size>();
  CHECK_REFUSED(memory_allocation, "local memory", queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<volatile char> local(limit + 1, group);
    group.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) { local[0] = 1; });
  }));

  shared_ints result(queue, 1);
  queue
      .submit([&](sycl::handler& group) {
        const sycl::local_accessor<char> unused(limit + 1, group);
        group.single_task([out = result.data()] { *out = 1; });
      })
      .wait();
  CHECK(result[0] == 1);
}

TEST_CASE("the accessors of SYCL 1.2.1 still work") {
  namespace access = sycl::access;
  sycl::queue queue;
  const ints values{1, 2, 3, 4};
  sycl::buffer<int> input(values), output(4), sum(1);
  sum.get_access<access::mode::discard_write>()[0] = 100;
  queue.submit([&](sycl::handler& group) {
    const auto in = input.get_access<access::mode::read, access::target::constant_buffer>(group);
    const auto out = output.get_access<access::mode::discard_write, access::target::global_buffer>(group);
    const auto counter = sum.get_access<access::mode::atomic>(group);
    const sycl::accessor<int, 1, access::mode::read_write, access::target::local> local(sycl::range(4), group);
    group.parallel_for<class legacy>(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_local_id(0);
      local[i] = in.get_pointer()[static_cast<int>(i)];
      item.barrier(access::fence_space::local_space);
      out[i] = local[3 - i];
      counter[0].fetch_add(in[i]);
    });
  });
  CHECK(contents(output) == ints{4, 3, 2, 1});
  CHECK(sum.get_access<access::mode::read>()[0] == 110);
  CHECK(output.get_access<access::mode::read>(2, 1)[1] == 2);
}

TEST_CASE("a host accessor's iterators cover its box and work with the standard algorithms") {
  ints values = counting(12);
  sycl::buffer<int, 2> matrix(values.data(), {3, 4});
  {
    const sycl::host_accessor part(matrix, {2, 2}, {1, 1});
    CHECK(ints(part.cbegin(), part.cend()) == ints{5, 6, 9, 10});
    CHECK(ints(part.crbegin(), part.crend()) == ints{10, 9, 6, 5});
    CHECK(part.get_pointer()[1] == 1);
    std::sort(part.begin(), part.end(), std::greater<>());
  }
  CHECK(contents(matrix) == ints{0, 1, 2, 3, 4, 10, 9, 7, 8, 6, 5, 11});
}

TEST_CASE("empty accessors have no elements, and can be required") {
  sycl::buffer<int> nothing(0), something(4);
  sycl::accessor<int> unset, set(something);
  CHECK(unset.empty());
  CHECK(unset.begin() == unset.end());
  CHECK(sycl::host_accessor<int, 0>().empty());
  CHECK(sycl::host_accessor<int, 0>(nothing).empty());
  CHECK(sycl::host_accessor(something, 0, 4).empty());
  CHECK(sycl::local_accessor<int, 2>().empty());
  CHECK_NOTHROW(sycl::queue().submit([&](sycl::handler& group) { group.require(unset); }).wait());
  unset.swap(set);
  CHECK(unset.size() == 4);
  CHECK(std::unordered_set<sycl::accessor<int>>{unset, unset, sycl::accessor(something)}.size() == 2);
}

TEST_CASE("an accessor outside its buffer, or read-only with no_init, is refused") {
  sycl::buffer<int, 2> matrix({3, 4});
  CHECK_REFUSED(invalid, "range {2, 2} at offset {2, 0}, in a buffer of {3, 4}",
                sycl::accessor(matrix, {2, 2}, {2, 0}));
  CHECK_REFUSED(invalid, "inside its buffer", sycl::host_accessor(matrix, sycl::range(1, 5)));
  CHECK_REFUSED(invalid, "no_init", sycl::accessor(matrix, sycl::read_only, sycl::no_init));
  CHECK_REFUSED(invalid, "no_init", sycl::host_accessor(matrix, sycl::read_only, sycl::no_init));
}
