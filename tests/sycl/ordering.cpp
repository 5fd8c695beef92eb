// The order of commands: by events, by buffers, by in-order queues, and from many threads.
#include "tests/sycl/checks.hpp"

#include <random>
#include <thread>
#include <unordered_set>

namespace {

template <class Work> void on_threads(int count, Work work) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int number = 0; number < count; ++number) threads.emplace_back(work, number);
  for (std::thread& thread : threads) thread.join();
}

/// target = 3 * target + source, on the device or in a host task.
void mix(sycl::queue& queue, sycl::buffer<unsigned>& target, sycl::buffer<unsigned>& source, bool on_host) {
  queue.submit([&](sycl::handler& group) {
    const auto step = [to = sycl::accessor(target, group), from = sycl::accessor(source, group, sycl::read_only)] {
      to[0] = 3 * to[0] + from[0];
    };
    if (on_host)
      group.host_task(step);
    else
      group.single_task(step);
  });
}

} // namespace

TEST_CASE("events order commands across queues and contexts, and submit waits for none of them") {
  sycl::queue first, second, foreign(sycl::context{}, sycl::device());
  shared_ints values(first, 1);
  gate start;
  const sycl::event blocked = start.block(foreign);
  const sycl::event one = append_digit(first, values.data(), 1, 1, {blocked});
  const sycl::event empty = foreign.submit([&](sycl::handler& group) { group.depends_on(one); });
  sycl::event two = append_digit(second, values.data(), 1, 2, {empty, sycl::event()});
  CHECK_FALSE(is_complete(two));
  CHECK((two.get_wait_list() == std::vector{empty}));
  CHECK(std::unordered_set{one, two, sycl::event(one), sycl::event(), sycl::event()}.size() == 4);
  start.open();
  two.wait();
  CHECK(values[0] == 12);
  CHECK(is_complete(one));
  CHECK(is_complete(sycl::event()));
}

TEST_CASE("an out-of-order queue runs independent work past a blocked command") {
  sycl::queue queue;
  shared_ints values(queue, 1);
  gate start;
  const sycl::event blocked = start.block(queue);
  append_digit(queue, values.data(), 1, 1).wait();
  CHECK(values[0] == 1);
  CHECK_FALSE(is_complete(blocked));
  start.open();
  queue.wait();
  CHECK(is_complete(blocked));
}

TEST_CASE("an in-order queue needs no events") {
  sycl::queue queue{sycl::property::queue::in_order()};
  shared_ints values(queue, 1);
  gate start;
  start.block(queue);
  queue.fill(values.data(), 1, 1);
  append_digit(queue, values.data(), 1, 2);
  queue.submit([&](sycl::handler& group) { group.host_task([&] { values[0] = values[0] * 10 + 3; }); });
  append_digit(queue, values.data(), 1, 4);
  start.open();
  queue.wait();
  CHECK(values[0] == 1234);
}

TEST_CASE("a host accessor holds commands back until its last copy is gone") {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  sycl::event held;
  {
    sycl::host_accessor<int> copy;
    {
      const sycl::host_accessor view(buffer);
      copy = view;
      held = append_digit(queue, buffer, 2);
    }
    CHECK_FALSE(is_complete(held));
    copy[0] = 1;
  }
  CHECK(contents(buffer) == ints{12});
}

TEST_CASE("work goes on after its queue is gone") {
  int value = 1;
  {
    sycl::buffer buffer(&value, sycl::range(1));
    for (int digit = 2; digit < 5; ++digit) {
      sycl::queue brief;
      append_digit(brief, buffer, digit);
    }
  }
  CHECK(value == 1234);
}

TEST_CASE("a random graph over buffers gives what running it in sequence gives") {
  std::array queues{sycl::queue(), sycl::queue(), sycl::queue(sycl::property::queue::in_order()),
                    sycl::queue(sycl::context{}, sycl::device())};
  std::vector<unsigned> expected{1, 2, 3, 4, 5}, values = expected;
  {
    std::vector<sycl::buffer<unsigned>> buffers;
    buffers.reserve(values.size());
    for (unsigned& value : values) buffers.emplace_back(&value, 1);
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    for (int step = 0; step < 1000; ++step) {
      const std::size_t target = random() % 5, source = random() % 5;
      mix(queues[random() % 4], buffers[target], buffers[source], random() % 4 == 0);
      expected[target] = 3 * expected[target] + expected[source];
      if (step % 97 == 0) REQUIRE(sycl::host_accessor(buffers[source])[0] == expected[source]);
    }
  }
  CHECK(values == expected);
}

TEST_CASE("many threads share a queue and a buffer") {
  sycl::queue queue;
  unsigned value = 1, addend = 7, expected = 1;
  {
    sycl::buffer<unsigned> target(&value, 1), source(&addend, 1);
    on_threads(8, [&](int number) {
      for (int step = 0; step < 100; ++step) {
        mix(queue, target, source, (step + number) % 10 == 0);
        if (step % 25 == 0) queue.wait();
      }
    });
  }
  for (int step = 0; step < 800; ++step) expected = 3 * expected + addend;
  CHECK(value == expected);
}

TEST_CASE("many threads launch one kernel with their own arguments") {
  sycl::queue shared{sycl::property::queue::in_order()};
  ints wrong(8);
  on_threads(8, [&](int number) {
    sycl::queue queue = number % 2 ? shared : sycl::queue(sycl::property::queue::in_order());
    for (int round = 0; round < 50; ++round) {
      shared_ints values(queue, 3, round);
      append_digit(queue, values.data(), 3, number);
      append_digit(queue, values.data(), 3, 9).wait();
      wrong[number] += values.copy() != ints(3, round * 100 + number * 10 + 9);
    }
  });
  CHECK(wrong == ints(8));
}
