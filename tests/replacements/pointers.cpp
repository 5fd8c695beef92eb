// What a kernel may do with pointers even on plain buffers, whose addresses on the device are not the host's.
#include "tests/replacements/external.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/on_device.hpp"
#include "tests/sycl/checks.hpp"

namespace {

Shared<int> counting_from(int first, std::size_t count = 64) {
  auto values = shared<int>(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

template <std::size_t count> struct ManyAllocations {
  std::vector<Shared<int>> owners;
  std::array<int*, count> pointers{};

  ManyAllocations() {
    for (std::size_t k = 0; k < count; ++k) pointers[k] = owners.emplace_back(counting_from(100 * k, 4)).data() + 1;
  }
};

} // namespace

TEST_CASE("pointers compare, subtract and convert to numbers as on the host") {
  const auto a = counting_from(0, 32), b = counting_from(100, 32);
  const int *first = a.data(), *end = first + 32, *again = first + 3, *other = b.data(), *null = nullptr;
  const int on_stack = 0;
  check_same_as_host(32, [=, foreign = &on_stack, number = address(first + 5)](int i) {
    long sum = 0;
    for (const int* p = end; p != first + i;) sum += *--p;
    const int* chosen = i % 3 == 0 ? first + i : i % 3 == 1 ? other : null;
    return std::array<std::uintptr_t, 9>{std::uintptr_t(sum),
                                         std::uintptr_t(end - again),
                                         first + i == again,
                                         std::less<>()(other, first + i),
                                         address(other) - address(end),
                                         address(chosen),
                                         address(first + i) == number,
                                         address(foreign + i),
                                         chosen != nullptr ? std::uintptr_t(*chosen) : 1};
  });
}

TEST_CASE("a pointer may be made from a number in any way") {
  const auto a = counting_from(0, 2048), b = counting_from(5000), c = counting_from(9000);
  auto offsets = shared<std::uint64_t>(16);
  for (int i = 0; i < 16; ++i) offsets[i] = 4 * (15 - i);
  const auto at = [](std::uintptr_t number) { return *reinterpret_cast<const int*>(number); };
  check_same_as_host(16, [=, data = a.data() + 1, steps = offsets.data(), tagged = address(b.data()) | 3,
                          end = address(c.data() + 64)](int i) {
    const int* before_start = reinterpret_cast<const int*>(tagged - 3 - 4000);
    const volatile std::uintptr_t hidden = ~address(data + i);
    return std::array{at((address(data) + 4095) & ~std::uintptr_t{4095}),
                      at((address(data + i) + 63) / 64 * 64),
                      at(steps[i] + address(data)),
                      at((tagged & ~std::uintptr_t{3}) + steps[i]),
                      at(end - 4 - 4 * i),
                      before_start[1000 + i],
                      at(~hidden)};
  });
}

TEST_CASE("a kernel writes through hidden pointers to every kind of memory, and to one allocation by two names") {
  sycl::queue& queue = test_queue();
  struct [[gnu::packed]] Packed {
    char tag;
    int *first, *second;
  };
  for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host}) {
    int *one = sycl::malloc<int>(8, queue, kind), *other = sycl::malloc<int>(8, queue, kind);
    queue.fill(one, 0, 8).wait();
    queue.fill(other, 0, 8).wait();
    queue.parallel_for(8, [packed = Packed{0, one, other + 7}, alias = one + 4](sycl::id<1> id) {
      const int i = int(id);
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(packed.first[0]) += i;
      if (i < 4) {
        packed.first[4 + i] = i;
        alias[i] *= 10;
      }
      packed.second[-i] = i;
    });
    queue.wait_and_throw();
    ints results(16);
    queue.copy(one, results.data(), 8).wait();
    queue.copy(other, results.data() + 8, 8).wait();
    CHECK(results == ints{28, 0, 0, 0, 0, 10, 20, 30, 7, 6, 5, 4, 3, 2, 1, 0});
    sycl::free(one, queue);
    sycl::free(other, queue);
  }
}

TEST_CASE("pointers may be kept in private and local arrays, and passed in a struct to another file") {
  const auto a = counting_from(0), b = counting_from(100);
  auto totals = shared<int>(8);
  test_queue().submit([&](sycl::handler& group) {
    const sycl::local_accessor<const int*> slots(8, group);
    group.parallel_for(sycl::nd_range<1>(8, 8),
                       [=, a = a.data(), b = b.data(), out = totals.data()](sycl::nd_item<1> item) {
                         const int i = int(item.get_local_id(0));
                         const int* own[3] = {};
                         for (int k = 0; k <= i % 3; ++k) own[k] = (k == 1 ? b : a) + k;
                         slots[i] = own[i % 3] + i;
                         sycl::group_barrier(item.get_group());
                         out[i] = 1000 * *slots[7 - i];
                         add_row({a, b, out + i}, i, a[i]);
                       });
  });
  test_queue().wait_and_throw();
  CHECK(ints(totals.begin(), totals.end()) == ints{108000, 6101, 7002, 105103, 3004, 4105, 102006, 107});
}

TEST_CASE("a captured array may point into many allocations") {
  const ManyAllocations<70> many;
  for (const std::size_t distinct : {1, 70}) {
    auto pointers = many.pointers;
    std::fill(pointers.begin() + distinct, pointers.end(), pointers[0]);
    check_same_as_host(70, [=](int i) { return pointers[i][i % 4 - 1]; });
  }
}

TEST_CASE("a pointer that a kernel stores is the host's") {
  const auto data = counting_from(0);
  check_same_as_host(8, [first = data.data()](int i) { return first + i; });
}

TEST_CASE("plain buffers refuse a kernel whose pointers lead further than they can follow" * needs_plain_buffers()) {
  const ManyAllocations<130> many;
  auto table = shared<int*>(1);
  table[0] = many.pointers[0];
  sycl::queue& queue = test_queue();
  if (queue.get_device().get_info<sycl::info::device::max_parameter_size>() == 1024)
    CHECK_REFUSED(kernel_not_supported, "too_many' needs SVM or USM to follow pointers into 130",
                  queue.parallel_for<class too_many>(130, [all = many.pointers](std::size_t i) { *all[i] = -1; }));
  CHECK_REFUSED(kernel_not_supported, "stored' needs pointers stored in device memory",
                queue.single_task<class stored>([rows = table.data()] { *rows[0] = -1; }));
  queue.single_task<class disguised>([inverse = ~address(table[0])] { *reinterpret_cast<int*>(~inverse) = -1; });
  CHECK_REFUSED(kernel_not_supported, "disguised' followed a pointer outside", queue.wait_and_throw());
  int on_stack = 1;
  queue.single_task<class of_host>([pointer = &on_stack] { *pointer = -1; });
  CHECK_REFUSED(kernel_not_supported, "of_host' followed a pointer outside", queue.wait_and_throw());
  CHECK((*many.pointers[0] == 1 && on_stack == 1));
}
