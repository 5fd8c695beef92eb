// What a launch asks of the driver does not grow with the number of allocations that it cannot reach.
#include "tests/strict/control.hpp"

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <array>

namespace {

using Cost = std::array<std::uint64_t, 4>;

class Unrelated {
public:
  Unrelated(sycl::queue& queue, std::size_t count) : queue_(queue), pointers_(count) {
    constexpr std::array kinds{sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared};
    for (std::size_t i = 0; i < count; ++i) pointers_[i] = sycl::malloc(64, queue, kinds[i % kinds.size()]);
    REQUIRE(std::ranges::count(pointers_, nullptr) == 0);
  }
  ~Unrelated() {
    for (void* pointer : pointers_) sycl::free(pointer, queue_);
  }

private:
  sycl::queue& queue_;
  std::vector<void*> pointers_;
};

/// Calls, declared pointers, and bytes each way. An allocation comes first, as that makes Spoke set arguments anew.
template <class Launch> Cost cost_of(sycl::queue& queue, Launch launch) {
  launch();
  queue.wait_and_throw();
  const Unrelated one_more(queue, 1);
  const strict::Traffic before = strict::control().traffic();
  launch();
  launch();
  queue.wait_and_throw();
  const strict::Traffic after = strict::control().traffic();
  return {after.calls - before.calls, after.declared_pointers - before.declared_pointers,
          after.to_device() - before.to_device(), after.to_host() - before.to_host()};
}

} // namespace

TEST_CASE("a kernel that loads no pointers costs as much with 10,000 other allocations as with 10") {
  sycl::queue queue{sycl::property::queue::in_order()};
  int* const shared = sycl::malloc_shared<int>(64, queue);
  int* const device = sycl::malloc_device<int>(64, queue);
  int** const stored = sycl::malloc_shared<int*>(1, queue);
  sycl::buffer<int> buffer(64);
  std::fill_n(shared, 64, 0);
  *stored = shared;
  const std::array<int, 512> table{1, 2, 3};

  const auto costs = [&] {
    const auto plain = [&] { queue.parallel_for(64, [=](sycl::id<1> i) { device[i] = ++shared[i]; }); };
    const auto large_closure = [&] { queue.parallel_for(64, [=](sycl::id<1> i) { shared[i] += table[i]; }); };
    const auto reduction = [&] {
      queue.submit([&](sycl::handler& group) {
        const sycl::accessor out(buffer, group, sycl::write_only, sycl::no_init);
        group.parallel_for(sycl::range<1>(64), sycl::reduction(shared, sycl::maximum<>()),
                           [=](sycl::id<1> i, auto& most) { most.combine(out[i] = device[i]); });
      });
    };
    return std::array{cost_of(queue, plain), cost_of(queue, large_closure), cost_of(queue, reduction)};
  };

  {
    const Unrelated few(queue, 10);
    const std::array with_few = costs();
    // This shows that the layer counts what a kernel that does load pointers has to declare.
    CHECK(cost_of(queue, [&] { queue.single_task([=] { ++**stored; }); })[1] > 10);

    const Unrelated many(queue, 9990);
    const std::array with_many = costs();
    for (std::size_t kernel = 0; kernel < with_few.size(); ++kernel) {
      CAPTURE(kernel);
      CHECK(with_few[kernel][0] > 0);
      CHECK(with_many[kernel][1] == 0);
      for (std::size_t part = 0; part < Cost().size(); ++part) CHECK(with_many[kernel][part] <= with_few[kernel][part]);
    }
  }
  for (void* pointer : std::array<void*, 3>{shared, device, static_cast<void*>(stored)}) sycl::free(pointer, queue);
}
