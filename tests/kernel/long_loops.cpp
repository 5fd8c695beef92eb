// Loops that are longer than llvmpipe allows. Other drivers must simply get them right.
#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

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
template <class Function> void check_right_or_reported(Function function, unsigned always_fits, unsigned may_not_fit) {
  const auto [no_errors, is_right] = outcome_of(function, always_fits);
  CHECK(no_errors == "");
  CHECK(is_right);
  const auto [errors, is_still_right] = outcome_of(function, may_not_fit);
  INFO(errors);
  CHECK(is_still_right == errors.empty());
  CHECK((errors.empty() || errors.find("65,535 turns") != std::string::npos));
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
