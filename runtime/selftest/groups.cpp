// Checks of work-items that work together.
#include "runtime/selftest/check.hpp"

#include <bit>

namespace spoke::selftest {
namespace {

using sycl::memory_order, sycl::memory_scope, sycl::access::address_space;

constexpr std::size_t groups = 24;

std::size_t group_size(const sycl::queue& queue) {
  return std::bit_floor(
      std::min<std::size_t>(128, queue.get_device().get_info<sycl::info::device::max_work_group_size>()));
}

template <class T> auto global_atomic(T& value) {
  return sycl::atomic_ref<T, memory_order::relaxed, memory_scope::device, address_space::global_space>(value);
}

template <class T> auto local_atomic(T& value) {
  return sycl::atomic_ref<T, memory_order::relaxed, memory_scope::work_group, address_space::local_space>(value);
}

std::string barriers(sycl::queue& queue) {
  constexpr std::size_t turns = 5, stride = 37;
  const std::size_t size = group_size(queue);
  const auto results = allocate<std::uint32_t>(queue, groups * size);
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<std::uint32_t> ring(size, handler);
    handler.parallel_for(sycl::nd_range<1>(groups * size, size), [=, out = results.get()](sycl::nd_item<1> item) {
      const std::size_t own = item.get_local_id(0);
      std::uint32_t value = scramble(item.get_global_id(0));
      for (std::size_t turn = 0; turn < turns; ++turn) {
        ring[own] = value;
        sycl::group_barrier(item.get_group());
        value = ring[(own + stride) % size];
        sycl::group_barrier(item.get_group());
      }
      out[item.get_global_id(0)] = value;
    });
  });
  queue.wait_and_throw();
  for (std::size_t i = 0; i < groups * size; ++i)
    expect("work-item", i, results[i], scramble(i / size * size + (i + turns * stride) % size));
  return "";
}

/// All values are small integers, so a floating-point sum is exact in any order.
template <class T> std::string atomics(sycl::queue& queue) {
  if (std::is_same_v<T, double>) skip_without(queue, sycl::aspect::fp64, "double");
  if (sizeof(T) == 8) skip_without(queue, sycl::aspect::atomic64, "64-bit atomics");
  const std::size_t size = group_size(queue), items = groups * size;
  const auto results = allocate<T>(queue, 4);
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<T> sum(1, handler);
    handler.parallel_for(sycl::nd_range<1>(items, size), [=, out = results.get()](sycl::nd_item<1> item) {
      const T id = static_cast<T>(static_cast<int>(item.get_global_id(0)));
      if (item.get_group().leader()) local_atomic(sum[0]).store(0);
      sycl::group_barrier(item.get_group());
      local_atomic(sum[0]).fetch_add(3);
      global_atomic(out[0]).fetch_add(id);
      global_atomic(out[1]).fetch_min(-id);
      global_atomic(out[2]).fetch_max(id);
      sycl::group_barrier(item.get_group());
      if (item.get_group().leader()) global_atomic(out[3]).fetch_sub(local_atomic(sum[0]).load());
    });
  });
  queue.wait_and_throw();
  const long double all = items;
  const std::array wanted{all * (all - 1) / 2, 1 - all, all - 1, -3 * all};
  for (std::size_t i = 0; i < wanted.size(); ++i) expect("counter", i, results[i], wanted[i]);
  return "";
}

/// Each work-item publishes a value and takes a ticket. The one with the last ticket must see all the values.
std::string fences(sycl::queue& queue) {
  const std::size_t size = group_size(queue), items = groups * size;
  const auto values = allocate<std::uint32_t>(queue, items), state = allocate<std::uint32_t>(queue, 2);
  queue.parallel_for(sycl::nd_range<1>(items, size),
                     [items, values = values.get(), state = state.get()](sycl::nd_item<1> item) {
                       global_atomic(values[item.get_global_id(0)]).store(scramble(item.get_global_id(0)));
                       sycl::atomic_fence(memory_order::release, memory_scope::device);
                       if (global_atomic(state[0]).fetch_add(1) != items - 1) return;
                       sycl::atomic_fence(memory_order::acquire, memory_scope::device);
                       for (std::size_t i = 0; i < items; ++i) state[1] += global_atomic(values[i]).load();
                     });
  queue.wait_and_throw();
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < items; ++i) sum += scramble(i);
  expect("word", 1, state[1], sum);
  return "";
}

std::string sub_groups(sycl::queue& queue) {
  struct Seen {
    std::uint32_t lanes, lane, sum, before, next, first, odd_sum;
  };
  const std::size_t size = group_size(queue), items = groups * size;
  const auto results = allocate<Seen>(queue, items);
  queue.parallel_for(sycl::nd_range<1>(items, size), [out = results.get()](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    const std::uint32_t id = item.get_global_id(0), lane = lanes.get_local_linear_id();
    const std::uint32_t width = lanes.get_local_linear_range();
    Seen seen{width,
              lane,
              sycl::reduce_over_group(lanes, id, sycl::plus<>()),
              sycl::exclusive_scan_over_group(lanes, id, sycl::plus<>()),
              sycl::select_from_group(lanes, id, (lane + 1) % width),
              sycl::group_broadcast(lanes, id),
              0};
    if (lanes.get_group_linear_id() % 2 == 1) seen.odd_sum = sycl::reduce_over_group(lanes, id, sycl::plus<>());
    out[id] = seen;
  });
  queue.wait_and_throw();

  const std::size_t width = std::max(results[0].lanes, 1U);
  for (std::size_t i = 0; i < items; ++i) {
    const std::size_t lane = i % width, first = i - lane;
    const auto sum_of = [&](std::size_t lanes) { return lanes * first + lanes * (lanes - 1) / 2; };
    expect("the size for work-item", i, results[i].lanes, width);
    expect("the lane of work-item", i, results[i].lane, lane);
    expect("the sum for work-item", i, results[i].sum, sum_of(width));
    expect("the scan for work-item", i, results[i].before, sum_of(lane));
    expect("the shuffle for work-item", i, results[i].next, first + (lane + 1) % width);
    expect("the broadcast to work-item", i, results[i].first, first);
    expect("the sum in a branch for work-item", i, results[i].odd_sum, i % size / width % 2 * sum_of(width));
  }
  return "size " + std::to_string(width);
}

std::string group_algorithms(sycl::queue& queue) {
  const std::size_t size = group_size(queue), items = groups * size;
  const auto results = allocate<std::uint32_t>(queue, items);
  queue.parallel_for(sycl::nd_range<1>(items, size), [out = results.get()](sycl::nd_item<1> item) {
    const std::uint32_t id = item.get_global_id(0);
    out[id] = sycl::inclusive_scan_over_group(item.get_group(), scramble(id), sycl::plus<>()) +
              sycl::reduce_over_group(item.get_group(), id, sycl::maximum<>());
  });
  queue.wait_and_throw();
  std::uint32_t scan = 0;
  for (std::size_t i = 0; i < items; ++i) {
    scan = (i % size == 0 ? 0 : scan) + scramble(i);
    expect("work-item", i, results[i], static_cast<std::uint32_t>(scan + i / size * size + size - 1));
  }
  return "";
}

std::string reductions(sycl::queue& queue) {
  constexpr std::uint32_t count = 20011;
  const auto sum = allocate<float>(queue, 1);
  const auto largest = allocate<std::uint32_t>(queue, 1);
  queue.parallel_for(sycl::range<1>(count), sycl::reduction(sum.get(), sycl::plus<>()),
                     sycl::reduction(largest.get(), sycl::maximum<>()), [](sycl::id<1> i, auto& total, auto& most) {
                       total += static_cast<float>(scramble(i) % 16);
                       most.combine(scramble(i));
                     });
  queue.wait_and_throw();
  std::uint32_t total = 0, most = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    total += scramble(i) % 16;
    most = std::max(most, scramble(i));
  }
  expect("reduction", 0, sum[0], total);
  expect("reduction", 1, largest[0], most);
  return "";
}

} // namespace

std::vector<Check> group_checks() {
  return {
      {"local memory, barriers", barriers}, {"32-bit atomics", atomics<int>},       {"64-bit atomics", atomics<long>},
      {"float atomics", atomics<float>},    {"double atomics", atomics<double>},    {"fences", fences},
      {"sub-groups", sub_groups},           {"group algorithms", group_algorithms}, {"reductions", reductions}};
}

} // namespace spoke::selftest
