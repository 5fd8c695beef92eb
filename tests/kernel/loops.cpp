// Control flow that llvmpipe gets wrong by itself: long loops, deep branches, and loops that work-items leave in turn.
#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <string>

namespace {

constexpr int items = 20;

unsigned step(unsigned state) { return state * 1664525U + 1013904223U; }

/// The asynchronous errors of function(item, turns), and whether its results were the host's. Only a buffer is waited
/// for, and after the queue has gone.
template <class Function> std::pair<std::string, bool> outcome_of(Function function, unsigned turns) {
  std::string errors;
  sycl::buffer<unsigned> results(items);
  sycl::queue([&](const sycl::exception_list& list) {
    try {
      std::rethrow_exception(*list.begin());
    } catch (const sycl::exception& error) {
      errors += error.what();
    }
  }).submit([&](sycl::handler& group) {
    const sycl::accessor out(results, group, sycl::write_only, sycl::no_init);
    group.parallel_for(items, [=](std::size_t i) { out[i] = function(unsigned(i), turns); });
  });
  const sycl::host_accessor got(results, sycl::read_only);
  bool is_right = true;
  for (unsigned i = 0; i < items; ++i) is_right &= got[i] == function(i, turns);
  return {errors, is_right};
}

/// Only one work-item has much to do, which keeps a simulator quick.
template <class Function>
void check_right_or_reported(Function function, unsigned always_fits, unsigned may_not_fit,
                             const char* limit = "65,535 turns") {
  const auto [no_errors, is_right] = outcome_of(function, always_fits);
  CHECK(no_errors == "");
  CHECK(is_right);
  const auto [errors, is_still_right] = outcome_of(function, may_not_fit);
  INFO(errors);
  CHECK(is_still_right == errors.empty());
  CHECK((errors.empty() || errors.find(limit) != std::string::npos));
}

/// The division keeps the optimiser from turning a branch into a select.
template <unsigned Levels> unsigned descend(unsigned state, unsigned depth) {
  if constexpr (Levels != 0)
    if (depth != 0) return descend<Levels - 1>(state / depth + Levels, depth - 1) ^ state;
  return state;
}

} // namespace

TEST_CASE("a long loop gives the right result or an error") {
  check_right_or_reported(
      [](unsigned item, unsigned turns) {
        unsigned state = item;
        for (unsigned turn = 0; turn < (item == 11 ? turns : item); ++turn) state = step(state) ^ turn;
        return state;
      },
      200'003, 600'000);
}

TEST_CASE("nested loops with early exits give the right result or an error") {
  check_right_or_reported(
      [](unsigned item, unsigned turns) {
        if (item != 3) return item;
        for (unsigned outer = 0, state = 1;; ++outer)
          for (unsigned inner = 0; inner <= state % 3; ++inner) {
            if (outer == turns) return state;
            state = step(state) >> 1;
          }
      },
      10'000, 70'000);
}

TEST_CASE("deeply nested branches give the right result or an error") {
  check_right_or_reported([](unsigned item, unsigned depth) { return descend<100>(step(item), depth + item); }, 40, 75,
                          "80 deep");
}

TEST_CASE("a work-item that leaves a loop early keeps what it loaded there") {
  sycl::queue queue;
  auto* numbers = sycl::malloc_shared<int>(2 * items, queue);
  for (int i = 0; i < items; ++i) numbers[i] = 100 + i * i;
  queue
      .parallel_for(items,
                    [=](int item) {
                      const int* next = numbers;
                      while (*next < 100 + 3 * item) ++next;
                      numbers[items + item] = *next * 100 + int(next - numbers);
                    })
      .wait();
  for (int item = 0; item < items; ++item) {
    const int* found = std::lower_bound(numbers, numbers + items, 100 + 3 * item);
    CHECK(numbers[items + item] == *found * 100 + found - numbers);
  }
  sycl::free(numbers, queue);
}

TEST_CASE("a sum runs to the end of a loop whose test looks a step ahead") {
  sycl::queue queue;
  constexpr std::size_t n = 300;
  auto* numbers = sycl::malloc_shared<unsigned>(n + 4, queue);
  for (unsigned i = 0; i < n; ++i) numbers[i] = step(i);
  for (const std::size_t from : {0, 3, 299}) {
    const auto sums = [=, stride = static_cast<int>(from % 5) + 2](std::size_t group) {
      unsigned sum = numbers[group];
      for (std::size_t i = from; i + 1 < n - from; ++i) sum += numbers[i];
      int at = 0;
      for (; at + stride <= static_cast<int>(n - group); at += stride) sum += numbers[at];
      return sum + at;
    };
    queue
        .parallel_for(sycl::nd_range<1>(4, 1),
                      [=](sycl::nd_item<1> item) { numbers[n + item.get_group(0)] = sums(item.get_group(0)); })
        .wait();
    for (std::size_t group = 0; group < 4; ++group) CHECK(numbers[n + group] == sums(group));
  }
  sycl::free(numbers, queue);
}
