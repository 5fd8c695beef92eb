// The tuner at work on a program's own launches. tuner.sh runs the cases in turn, with a cache of their own.
#include "tests/support/on_device.hpp"
#include "trace.hpp"

#include <malloc.h>

using namespace tuning_test;

namespace {

constexpr std::size_t n = 192;

/// Adds n to each element of a matrix, by way of a product. The result shows how often each launch ran.
class Products {
public:
  explicit Products(std::size_t offset = 0) : offset_(offset) { std::ranges::fill(ones_, 1); }

  std::string run(int launches) {
    const std::string trace = trace_of([&] {
      for (int i = 0; i < launches; ++i) launch(sums_.data(), ones_.data() + offset_, side_);
    });
    total_ += launches * int(n);
    REQUIRE(std::ranges::count(sums_, total_) == n * n);
    return trace;
  }

private:
  static void launch(int* sums, const int* ones, std::size_t side) {
    test_queue()
        .parallel_for<class product>(sycl::range(side, side),
                                     [=](sycl::id<2> at) {
                                       for (std::size_t k = 0; k < side; ++k)
                                         sums[at[0] * side + at[1]] += ones[at[0] * side + k] * ones[k * side + at[1]];
                                     })
        .wait_and_throw();
  }

  Shared<int> ones_ = shared<int>(n * n + 1), sums_ = shared<int>(n * n);
  std::size_t side_ = n, offset_;
  int total_ = 0;
};

} // namespace

TEST_CASE("first run") {
  Products products;
  std::string trace;
  // The builds take as long as they take, and launches go on meanwhile.
  while (!mentions(trace, "\"settled\"")) trace += products.run(10);
  CHECK(mentions(trace, "build variant"));
  CHECK(mentions(trace, "merged"));
  CHECK(!mentions(products.run(50), "trial"));
}

TEST_CASE("later run") {
  const std::string trace = Products().run(50);
  CHECK(mentions(trace, "\"launch\""));
  CHECK(!mentions(trace, "trial"));
  CHECK(!mentions(trace, "\"build"));
}

TEST_CASE("unaligned run") { CHECK(mentions(Products(1).run(20), "trial")); }

TEST_CASE("many launches") {
  auto values = shared<unsigned>(64);
  unsigned* x = values.data();
  unsigned expected = 0;
  const auto heap_after = [&](unsigned launches) {
    for (unsigned i = 0; i < launches; ++i) {
      test_queue().parallel_for(sycl::range(64), [=](sycl::id<1> at) { x[at] += i; });
      expected += i;
      if (i % 1000 == 999) test_queue().wait();
    }
    return mallinfo2().uordblks;
  };
  const std::size_t before = heap_after(50'000);
  CHECK(heap_after(200'000) < before + (std::size_t{8} << 20));
  CHECK(x[63] == expected);
}
