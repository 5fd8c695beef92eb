// Reduces in passes. A work-group takes a contiguous run, its lanes side by side, and leaves one value.
#pragma once

#include <spoke/library/routine.hpp>

namespace spoke::library {

struct reduce_runs;
struct reduce_nothing;

/// Rounding errors grow with a sum's length, so a lane adds up short sums.
inline constexpr size_t terms_per_sum = 64;

/// Combines the values of the first `active` lanes, of a power of two. Only the first lane's result is whole.
template <int D, class T, class Operation>
T combine_lanes(const sycl::nd_item<D>& item, T* slots, size_t lane, size_t lanes, size_t active, T value,
                const Operation& operation) {
  for (size_t step = lanes / 2; step > 0; step /= 2) {
    if (lane >= step && lane < 2 * step) slots[lane] = value;
    sycl::group_barrier(item.get_group());
    if (lane < step && lane + step < active) value = operation(value, slots[lane + step]);
  }
  return value;
}

/// The last pass, which has one group, calls `finish` with its value.
template <class T, class Load, class Operation, class Finish>
SPOKE_LAUNCHES void reduce_pass(steps& list, sycl::local_accessor<T> slots, size_t n, size_t run, Load load,
                                Operation operation, T* partials, Finish finish) {
  const size_t lanes = slots.size();
  list.launch<reduce_runs>(sycl::nd_range<1>(divide_up(n, run) * lanes, lanes), [=](sycl::nd_item<1> item) {
    const size_t lane = item.get_local_id(0), first = item.get_group(0) * run, count = std::min(run, n - first);
    const size_t whole = count / lanes * lanes;
    T value{};
    // The loops are the same for all lanes, so that they need no masks.
    for (size_t from = 0, stretch = terms_per_sum * lanes; from < whole; from += stretch) {
      T part = load(first + from + lane);
      for (size_t at = from + lanes, end = std::min(whole, from + stretch); at < end; at += lanes)
        part = operation(part, load(first + at + lane));
      value = from != 0 ? static_cast<T>(operation(value, part)) : part;
    }
    if (whole + lane < count) {
      const T last = load(first + whole + lane);
      value = whole != 0 ? static_cast<T>(operation(value, last)) : last;
    }
    value = combine_lanes(item, &slots[0], lane, lanes, count, value, operation);
    if (lane != 0) return;
    if (n <= run)
      finish(value);
    else
      partials[item.get_group(0)] = value;
  });
}

/// Calls store(init combined with load(0) to load(n - 1)). The order depends only on n and the device.
template <class T, class Load, class Operation, class Store>
SPOKE_LAUNCHES void reduce(steps& list, size_t n, Load load, T init, Operation operation, Store store) {
  if (n == 0) return list.launch_tasks<reduce_nothing>(1, [=](size_t) { store(init); });
  const auto finish = [=](const T& value) { store(static_cast<T>(operation(init, value))); };
  const auto slots = list.local<T>(list.for_cpu() ? list.vector_lanes() : gpu_group);
  const size_t run = list.for_cpu() ? 16384 : 16 * gpu_group;
  T* partials = list.temporary<T>(divide_up(n, run));
  reduce_pass(list, slots, n, run, load, operation, partials, finish);
  while ((n = divide_up(n, run)) > 1) {
    const load_from<T> earlier{std::exchange(partials, list.temporary<T>(divide_up(n, run)))};
    reduce_pass(list, slots, n, run, earlier, operation, partials, finish);
  }
}

template <class T> struct store_to {
  T* place;
  void operator()(const T& value) const { *place = value; }
};

} // namespace spoke::library
