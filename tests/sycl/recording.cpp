// Record and replay, memory in a queue's order, and copies that run beside kernels.
#include "tests/support/on_device.hpp"

#include <spoke/async_memory.hpp>
#include <spoke/recording.hpp>

#include <numeric>

using sycl::id;
using sycl::range;

namespace {

constexpr std::size_t n = 100;

sycl::queue in_order() { return sycl::queue(sycl::property::queue::in_order()); }

template <class Action> void check_invalid(Action action, const char* part) {
  try {
    action();
    FAIL("nothing was thrown");
  } catch (const sycl::exception& error) {
    CHECK(error.code() == sycl::errc::invalid);
    CHECK(doctest::String(error.what()) == doctest::Contains(part));
  }
}

} // namespace

TEST_CASE("recorded launches run once in each replay, in order, and not before") {
  auto first = shared<unsigned>(n), second = shared<unsigned>(n);
  unsigned *a = first.data(), *b = second.data();
  sycl::queue& queue = test_queue();
  const spoke::recording step(queue, [&] {
    for (const unsigned addend : {1, 2})
      queue.parallel_for(range(n), [=](id<1> i) { a[i] = a[i] * 3 + addend + unsigned(i); });
    queue.parallel_for(range(n), [=](id<1> i) { b[i] += a[n - 1 - i]; });
  });
  queue.wait();
  CHECK(a[0] == 0);

  unsigned last = 0, sum = 0;
  for (int turn = 0; turn < 300; ++turn) {
    sycl::event replayed = step.replay();
    if (turn % 7 == 0) replayed.wait();
    for (const unsigned addend : {1, 2}) last = last * 3 + addend + unsigned(n - 1);
    sum += last;
  }
  queue.wait_and_throw();
  CHECK(a[n - 1] == last);
  CHECK(b[0] == sum);
}

TEST_CASE("copies, fills, reductions, buffers and host tasks are replayed too") {
  sycl::queue queue;
  int* data = sycl::malloc_device<int>(n, queue);
  std::vector<int> input(n), totals;
  sycl::buffer<int> total(1);
  const spoke::recording step(queue, [&] {
    const sycl::event copied = queue.copy(input.data(), data, n);
    queue.fill(data, 0, 10, copied);
    queue.submit([&](sycl::handler& group) {
      auto sum = sycl::reduction(total, group, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
      group.parallel_for(range(n), sum, [=](id<1> i, auto& part) { part += data[i]; });
    });
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor result(total, group, sycl::read_only_host_task);
      group.host_task([=, &totals] { totals.push_back(result[0]); });
    });
  });
  for (const int value : {1, 2, 3}) {
    std::fill(input.begin(), input.end(), value);
    step.replay().wait();
  }
  CHECK(totals == std::vector{90, 180, 270});
  sycl::free(data, queue);
}

TEST_CASE("what cannot work in a recording is refused") {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  check_invalid([&] { spoke::recording(queue, [&] { queue.wait(); }); }, "wait for the queue while");
  check_invalid([&] { spoke::recording(queue, [&] { queue.single_task([] {}).wait(); }); }, "recorded command");
  check_invalid([&] { spoke::recording(queue, [&] { buffer.get_host_access(); }); }, "use a buffer on the host");
  check_invalid([&] { spoke::recording(queue, [&] { spoke::recording(queue, [] {}); }); }, "another recording");

  int value = 0;
  std::optional<sycl::buffer<int>> brief(std::in_place, &value, 1);
  const spoke::recording step(queue, [&] {
    queue.submit([&](sycl::handler& group) { group.single_task([out = brief->get_access(group)] { ++out[0]; }); });
  });
  step.replay();
  brief.reset();
  CHECK(value == 1);
  check_invalid([&] { step.replay(); }, "has since been destroyed");
  spoke::recording(queue, [] {}).replay().wait();
}

TEST_CASE("memory that is freed in a queue's order serves its next allocation, while it is still in use") {
  sycl::queue queue = in_order();
  std::vector<int> results(20);
  int* first = nullptr;
  for (int turn = 0; turn < 20; ++turn) {
    int* scratch = spoke::malloc_async<int>(n - turn % 2, queue);
    if (turn == 0) first = scratch;
    CHECK(scratch == first);
    queue.parallel_for(range(n - 1), [=](id<1> i) { scratch[i] = turn + int(i); });
    queue.copy(scratch + 5, &results[turn], 1);
    spoke::free_async(scratch, queue);
  }
  queue.wait();
  std::vector<int> expected(20);
  std::iota(expected.begin(), expected.end(), 5);
  CHECK(results == expected);
  CHECK(sycl::get_pointer_type(first, queue.get_context()) == sycl::usm::alloc::unknown);
  check_invalid([&] { spoke::free_async(first, queue); }, "freed already");

  sycl::queue other = in_order();
  int* elsewhere = spoke::malloc_async<int>(n, other);
  CHECK(elsewhere != first);
  sycl::free(elsewhere, other);
  CHECK(spoke::malloc_async<int>(0, queue) == nullptr);
}

TEST_CASE("large copies in an out-of-order queue keep to their dependencies, and to their place if there are none") {
  constexpr std::size_t chunk = 300'000, chunks = 3;
  for (const bool names_dependencies : {true, false}) {
    sycl::queue queue;
    std::vector<int> input(chunk * chunks), output(input.size());
    std::iota(input.begin(), input.end(), 0);
    std::vector<int*> parts;
    for (std::size_t at = 0; at < input.size(); at += chunk) {
      int* part = parts.emplace_back(sycl::malloc_device<int>(chunk, queue));
      const auto after = [&](sycl::event event) { return std::vector(names_dependencies ? 1 : 0, event); };
      const sycl::event copied = queue.copy(&input[at], part, chunk);
      const sycl::event doubled =
          queue.parallel_for(range(chunk / 1000), after(copied), [=](id<1> i) { part[i * 1000] *= 2; });
      queue.copy(part, &output[at], chunk, after(doubled));
    }
    queue.wait_and_throw();
    for (std::size_t i = 0; i < input.size(); i += 1000) input[i] *= 2;
    CHECK(output == input);
    for (int* part : parts) sycl::free(part, queue);
  }
}
