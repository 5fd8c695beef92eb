// parallel_for_work_group: what runs once for a group, what its work-items share, and where they meet.
#include "tests/sycl/checks.hpp"

namespace {

template <class Launch> ints run(std::size_t count, Launch launch) {
  sycl::queue queue;
  sycl::buffer<int> results(count);
  queue.submit([&](sycl::handler& group) { group.fill(sycl::accessor(results, group), 0); });
  queue.submit([&](sycl::handler& group) { launch(group, sycl::accessor(results, group)); });
  return contents(results);
}

void add_one(int& shared) { shared += 1; }

} // namespace

TEST_CASE("group scope runs once, and its variables are shared") {
  const ints results = run(6, [](sycl::handler& handler, auto out) {
    handler.parallel_for_work_group(sycl::range(2), sycl::range(8), [=](sycl::group<1> group) {
      const std::size_t first = 3 * group.get_group_id(0);
      int squares[8];
      int rounds = 0;
      out[first] += 1;
      for (int round = 0; round < 3; ++round) {
        group.parallel_for_work_item([&](sycl::h_item<1> item) {
          const int own = static_cast<int>(item.get_global_id(0));
          squares[item.get_local_id(0)] = own * own + round;
          if (item.get_local_id(0) == 5) add_one(rounds);
        });
        for (const int square : squares) out[first + 1] += square;
      }
      out[first + 2] = rounds;
    });
  });
  CHECK(results == ints{1, 3 * 140 + 24, 3, 1, 3 * 1100 + 24, 3});
}

TEST_CASE("a tree reduction meets after each work-item scope, beside a local accessor") {
  const ints results = run(3, [](sycl::handler& handler, auto out) {
    const sycl::local_accessor<int> sums(16, handler);
    handler.parallel_for_work_group(sycl::range(3), sycl::range(16), [=](sycl::group<1> group) {
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { sums[item.get_local_id()] = static_cast<int>(item.get_global_id(0)); });
      for (std::size_t half = 8; half > 0; half /= 2)
        group.parallel_for_work_item(sycl::range(half), [&](sycl::h_item<1> item) {
          sums[item.get_local_id()] += sums[item.get_local_id(0) + half];
        });
      out[group.get_group_id()] = sums[0];
    });
  });
  CHECK(results == ints{120, 376, 632});
}

TEST_CASE("a logical range may be larger than the group, and private memory lasts between scopes") {
  const ints results = run(15 + 4, [](sycl::handler& handler, auto out) {
    handler.parallel_for_work_group(sycl::range(1, 1), sycl::range(2, 2), [=](sycl::group<2> group) {
      sycl::private_memory<int, 2> visits(group);
      group.parallel_for_work_item([&](sycl::h_item<2> item) { visits(item) = 0; });
      group.parallel_for_work_item(sycl::range(3, 5), [&](sycl::h_item<2> item) {
        out[item.get_logical_local().get_linear_id()] +=
            1 + static_cast<int>(item.get_physical_local().get_linear_id());
        ++visits(item);
      });
      group.parallel_for_work_item(
          [&](sycl::h_item<2> item) { out[15 + item.get_local().get_linear_id()] = visits(item); });
    });
  });
  CHECK(results == ints{1, 2, 1, 2, 1, 3, 4, 3, 4, 3, 1, 2, 1, 2, 1, 6, 4, 3, 2});
}

TEST_CASE("groups of no given size have one work-item") {
  const ints results = run(4, [](sycl::handler& handler, auto out) {
    handler.parallel_for_work_group(sycl::range(4), [=](sycl::group<1> group) {
      group.parallel_for_work_item(sycl::range(3), [&](sycl::h_item<1> item) {
        out[item.get_global_id()] += static_cast<int>(item.get_local_id(0) + group.get_group_id(0));
      });
    });
  });
  CHECK(results == ints{3, 6, 9, 12});
}

TEST_CASE("an atomic at group scope runs once, and all work-items see its result") {
  const ints results = run(9, [](sycl::handler& handler, auto out) {
    handler.parallel_for_work_group(sycl::range(2), sycl::range(4), [=](sycl::group<1> group) {
      const int start =
          sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[8]).fetch_add(4);
      group.parallel_for_work_item([&](sycl::h_item<1> item) { out[start + item.get_local_id(0)] += start + 1; });
    });
  });
  CHECK(results == ints{1, 1, 1, 1, 5, 5, 5, 5, 8});
}

TEST_CASE("a group copies with a stride from group scope") {
  const ints results = run(12, [](sycl::handler& handler, auto out) {
    const sycl::local_accessor<int> staged(6, handler);
    handler.parallel_for_work_group(sycl::range(1), sycl::range(4), [=](sycl::group<1> group) {
      for (int i = 0; i < 6; ++i) staged[i] = i + 1;
      constexpr auto decorated = sycl::access::decorated::yes;
      group.wait_for(group.async_work_group_copy(out.template get_multi_ptr<decorated>(),
                                                 staged.get_multi_ptr<decorated>(), 6, 2));
      out[11] = out[10] + out[0];
    });
  });
  CHECK(results == ints{1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 7});
}

TEST_CASE("a group and an nd_item keep their values outside their kernel") {
  sycl::queue queue;
  auto* const stored = sycl::malloc_shared<sycl::nd_item<2>>(8, queue);
  queue
      .parallel_for(sycl::nd_range<2>({2, 4}, {1, 2}, {10, 20}),
                    [=](sycl::nd_item<2> item) { stored[item.get_global_linear_id()] = item; })
      .wait();
  CHECK(stored[7].get_global_id() == sycl::id(11, 23));
  CHECK(stored[7].get_local_id() == sycl::id(0, 1));
  CHECK(stored[7].get_nd_range() == sycl::nd_range<2>({2, 4}, {1, 2}, {10, 20}));
  CHECK(stored[7].get_group().get_group_linear_id() == 3);
  CHECK(stored[7].get_group() == stored[6].get_group());
  CHECK(stored[7] != stored[6]);
  sycl::free(stored, queue);
}

TEST_CASE("serial code at group scope branches on memory, and the work-items get what it leaves") {
  const ints results = run(8, [](sycl::handler& handler, auto out) {
    handler.parallel_for_work_group(sycl::range(1), sycl::range(4), [=](sycl::group<1> group) {
      int starts[4];
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { starts[item.get_local_id(0)] = 6 + static_cast<int>(item.get_local_id(0)); });
      // Only the leader needs these paths, and the total.
      int total = 0;
      for (int value : starts) {
        for (; value != 1 && out[0] < 40; value = value % 2 == 0 ? value / 2 : 3 * value + 1) ++out[0];
        if (value != 1) break;
        total += out[0];
      }
      out[1] = total;
      // All need this one.
      int first_odd = 0;
      while (starts[first_odd] % 2 == 0) out[2] += starts[first_odd++];
      if (out[2] > 5) out[3] = 1;
      group.parallel_for_work_item([&](sycl::h_item<1> item) { out[4 + item.get_local_id(0)] = first_odd + out[3]; });
    });
  });
  // 6, 7 and 8 take 8, 16 and 3 steps to reach 1.
  CHECK(results == ints{40, 8 + 24 + 27, 6, 1, 2, 2, 2, 2});
}
