// Counts elements by bin: in a row of counters for each of a CPU's tasks, or with a GPU's atomics.
#pragma once

#include <spoke/library/routine.hpp>

namespace spoke::library {

struct count_bins;
struct add_bins;
struct clear_bins;

/// Bins of equal width. It gives `count` for a value outside them. Integers are binned exactly.
template <class T> struct even_bins {
  T lower, upper;
  std::uint32_t count;

  size_t operator()(T value) const {
    if (!(value >= lower && value < upper)) return count;
    if constexpr (std::is_integral_v<T>) {
      const std::uint64_t offset = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(lower);
      const std::uint64_t width = static_cast<std::uint64_t>(upper) - static_cast<std::uint64_t>(lower);
      if (width == count) return offset;
      if (width <= UINT32_MAX + std::uint64_t{1}) return offset * count / width;
      return static_cast<size_t>(static_cast<__uint128_t>(offset) * count / width);
    } else {
      using Real = detail::widened_t<T>;
      // Halved, the differences cannot overflow.
      const Real share = (Real(value) / 2 - Real(lower) / 2) / (Real(upper) / 2 - Real(lower) / 2);
      return std::min<size_t>(static_cast<size_t>(share * static_cast<Real>(count)), count - 1);
    }
  }
};

/// bin_at(i) is the bin of element i, or any larger number for none.
template <class BinAt>
SPOKE_LAUNCHES void histogram(steps& list, size_t n, BinAt bin_at, std::uint32_t* counts, size_t bins) {
  if (bins == 0) return;
  if (list.for_cpu()) {
    const size_t tasks = std::clamp<size_t>(n / std::max<size_t>(bins, 16384), 1, 2 * list.compute_units()),
                 run = divide_up(n, tasks);
    // Rows share no cache line.
    const size_t pitch = divide_up(bins, 32) * 32;
    std::uint32_t* rows = list.temporary<std::uint32_t>(tasks * pitch);
    list.launch_tasks<count_bins>(tasks, [=](size_t task) {
      std::uint32_t* row = rows + task * pitch;
      for (size_t bin = 0; bin < bins; ++bin) row[bin] = 0;
      for (size_t i = task * run, end = std::min(n, i + run); i < end; ++i)
        if (const size_t bin = bin_at(i); bin < bins) ++row[bin];
    });
    list.launch<add_bins>(sycl::range<1>(bins), [=](size_t bin) {
      std::uint32_t sum = 0;
      for (size_t task = 0; task < tasks; ++task) sum += rows[task * pitch + bin];
      counts[bin] = sum;
    });
    return;
  }

  // The first bins are counted in local memory, and any others in place.
  const size_t near = std::min<size_t>(bins, 4096),
               groups = std::min(divide_up(n, 16 * gpu_group), 16 * list.compute_units());
  list.launch<clear_bins>(sycl::range<1>(bins), [=](size_t bin) { counts[bin] = 0; });
  list.launch<count_bins>(sycl::nd_range<1>(groups * gpu_group, gpu_group), [=, own = list.local<std::uint32_t>(near)](
                                                                                sycl::nd_item<1> item) {
    using sycl::memory_scope;
    using shared_counter = sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, memory_scope::device>;
    using own_counter = sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, memory_scope::work_group>;
    const size_t lane = item.get_local_id(0);
    for (size_t bin = lane; bin < near; bin += gpu_group) own[bin] = 0;
    sycl::group_barrier(item.get_group());
    for (size_t i = item.get_global_id(0); i < n; i += groups * gpu_group) {
      const size_t bin = bin_at(i);
      if (bin < near)
        ++own_counter(own[bin]);
      else if (bin < bins)
        ++shared_counter(counts[bin]);
    }
    sycl::group_barrier(item.get_group());
    for (size_t bin = lane; bin < near; bin += gpu_group)
      if (own[bin] != 0) shared_counter(counts[bin]) += own[bin];
  });
}

} // namespace spoke::library
