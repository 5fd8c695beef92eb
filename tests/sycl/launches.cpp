// The forms of launch, and the launches that are refused.
#include "tests/sycl/checks.hpp"

namespace {

struct add_to_first {
  int* values;
  int amount;
  void operator()() const { values[0] += amount; }
};

struct write_group_ids {
  int* values;
  void operator()(sycl::nd_item<2> item) const {
    values[item.get_global_linear_id()] = static_cast<int>(item.get_group_linear_id());
  }
};

} // namespace

TEST_CASE("single_task takes its dependencies in every form") {
  sycl::queue queue;
  shared_ints values(queue, 1);
  const sycl::event first = queue.single_task(add_to_first{values.data(), 1});
  const sycl::event second = queue.single_task(first, add_to_first{values.data(), 2});
  const sycl::event third = queue.single_task({first, second}, add_to_first{values.data(), 4});
  queue
      .submit([&](sycl::handler& group) {
        // The function object is gone, and the dependency comes, after the action is given.
        group.single_task(add_to_first{values.data(), 8});
        group.depends_on(third);
      })
      .wait();
  CHECK(values[0] == 15);
}

TEST_CASE("parallel_for takes integers and braced lists as ranges, and dependencies in every form") {
  sycl::queue queue;
  shared_ints values(queue, 6);
  const auto step = [data = values.data()](auto item) { data[item.get_linear_id()] += static_cast<int>(item[0]) + 1; };
  sycl::event last = queue.parallel_for(6, step);
  last = queue.parallel_for({2, 3}, last, step);
  std::vector<sycl::event> list{last};
  last = queue.parallel_for({3, 1, 2}, list, step);
  last = queue.parallel_for(sycl::range(1), {last, list[0]}, step);
  queue
      .submit([&](sycl::handler& group) {
        group.depends_on({last});
        group.parallel_for({2, 3}, step);
      })
      .wait();
  CHECK(values.copy() == ints{5, 5, 7, 10, 12, 13});
}

TEST_CASE("a named kernel runs at the deprecated offset") {
  sycl::queue queue;
  shared_ints values(queue, 6);
  int* const data = values.data();
  queue
      .submit([&](sycl::handler& group) {
        group.parallel_for<class at_offset>(sycl::range(3), sycl::id(2), [=](sycl::item<1> item) {
          data[item] = static_cast<int>(10 * item.get_offset()[0] + item.get_linear_id());
        });
      })
      .wait();
  CHECK(values.copy() == ints{0, 0, 20, 21, 22, 0});
}

TEST_CASE("an nd_range has its last dimension fastest") {
  sycl::queue queue;
  shared_ints values(queue, 12);
  queue.parallel_for(sycl::nd_range<2>({2, 6}, {1, 3}), write_group_ids{values.data()}).wait();
  CHECK(values.copy() == ints{0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3});
}

TEST_CASE("a bad nd_range is refused, and the queue goes on") {
  sycl::queue queue;
  shared_ints values(queue, 1, -1);
  const write_group_ids kernel{values.data()};
  const std::size_t too_many = 2 * queue.get_device().get_info<sycl::info::device::max_work_group_size>();
  CHECK_REFUSED(nd_range, "{4, 10}", queue.parallel_for(sycl::nd_range<2>({4, 10}, {2, 4}), kernel));
  CHECK_REFUSED(nd_range, "{1, 0}", queue.parallel_for(sycl::nd_range<2>({4, 4}, {1, 0}), kernel));
  CHECK_REFUSED(nd_range, std::to_string(too_many),
                queue.parallel_for(sycl::nd_range<2>({1, too_many}, {1, too_many}), kernel));
  queue.parallel_for(sycl::nd_range<2>({1, 1}, {1, 1}), kernel).wait();
  CHECK(values[0] == 0);
}

TEST_CASE("a closure larger than the handler's own storage arrives whole") {
  sycl::queue queue;
  shared_ints values(queue, 1500);
  std::array<int, 1500> table{};
  std::iota(table.begin(), table.end(), 0);
  queue
      .submit([&](sycl::handler& group) {
        group.parallel_for(table.size(), [table, data = values.data()](std::size_t i) { data[i] = table[i]; });
      })
      .wait();
  CHECK(values.copy() == counting(1500));
}

TEST_CASE("a kernel that needs double runs only on a device with that aspect, and the others on any") {
  sycl::queue queue;
  auto* const value = sycl::malloc_shared<double>(1, queue);
  *value = 1.5;
  const auto launch = [&] { queue.single_task<class square>([=] { *value = *value * *value; }).wait(); };
  if (queue.get_device().has(sycl::aspect::fp64)) {
    launch();
    CHECK(*value == 2.25);
  } else {
    CHECK_REFUSED(kernel_not_supported, "square' needs double (aspect fp64)", launch());
  }
  shared_ints values(queue, 1);
  queue.single_task(add_to_first{values.data(), 3}).wait();
  CHECK(values[0] == 3);
  sycl::free(value, queue);
}

TEST_CASE("a profiling queue times kernels, copies and host tasks") {
  using namespace sycl::info::event_profiling;
  sycl::queue queue({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  shared_ints values(queue, 1 << 16);
  const std::vector events{append_digit(queue, values.data(), 1 << 16, 1), queue.memset(values.data(), 0, 1 << 18),
                           queue.submit([](sycl::handler& group) { group.host_task([] {}); }),
                           queue.submit([](sycl::handler&) {})};
  for (const sycl::event& event : events) {
    CHECK(event.get_profiling_info<command_submit>() > 0);
    CHECK(event.get_profiling_info<command_submit>() <= event.get_profiling_info<command_start>());
    CHECK(event.get_profiling_info<command_start>() <= event.get_profiling_info<command_end>());
    CHECK(is_complete(event));
  }
  CHECK(events[0].get_profiling_info<command_start>() < events[0].get_profiling_info<command_end>());

  sycl::queue plain;
  CHECK_REFUSED(invalid, "enable_profiling", plain.submit([](sycl::handler&) {}).get_profiling_info<command_end>());
  CHECK_REFUSED(invalid, "enable_profiling", sycl::event().get_profiling_info<command_submit>());
}
