// Prefix scans that keep the order of their operands, and need no identity.
#pragma once

#include <spoke/library/routine.hpp>

namespace spoke::library {

struct scan_wave;
struct scan_tiles;

template <class T> struct store_before {
  T* data;
  void operator()(size_t i, const T& before, const T&) const { data[i] = before; }
};
template <class T> struct store_after {
  T* data;
  void operator()(size_t i, const T&, const T& after) const { data[i] = after; }
};

/// An inclusive scan of the first `active` slots, one for each work-item.
template <class T, class Operation>
void scan_slots(const sycl::nd_item<1>& item, T* slots, size_t active, const Operation& operation) {
  const size_t lane = item.get_local_id(0);
  for (size_t step = 1; step < item.get_local_range(0); step *= 2) {
    sycl::group_barrier(item.get_group());
    const bool takes_part = lane >= step && lane < active;
    const T sum = takes_part ? static_cast<T>(operation(slots[lane - step], slots[lane])) : T{};
    sycl::group_barrier(item.get_group());
    if (takes_part) slots[lane] = sum;
  }
  sycl::group_barrier(item.get_group());
}

/// Holds the local memory for any number of scans in one routine.
template <class T> class scanner {
public:
  explicit scanner(steps& list) : list_(list), memory_(list.local<T>(list.for_cpu() ? 1 : tile + gpu_group)) {}

  /// Calls store(i, before, after) with what init and the loads before i, and up to i, combine to.
  /// load(i) is called twice, both times before store(i).
  template <class Load, class Operation, class Store>
  SPOKE_LAUNCHES void run(size_t n, Load load, T init, Operation operation, Store store) {
    if (n != 0)
      list_.for_cpu() ? run_waves(n, load, init, operation, store) : run_tiles(n, load, init, operation, store);
  }

private:
  /// Odd, so that neighbouring work-items start in different banks.
  static constexpr size_t per_item = sizeof(T) <= 4 ? 7 : sizeof(T) <= 16 ? 3 : 1, tile = per_item * gpu_group;

  /// A task scans a chunk that is still in the cache while it adds up its chunk of the next wave, so memory is read
  /// once.
  template <class Load, class Operation, class Store>
  SPOKE_LAUNCHES void run_waves(size_t n, Load load, T init, Operation operation, Store store) {
    const size_t chunk = std::max<size_t>((512 << 10) / sizeof(T), 1), chunks = divide_up(n, chunk);
    const size_t tasks = std::min(chunks, 2 * list_.compute_units()), waves = divide_up(chunks, tasks);
    T *totals = list_.temporary<T>(chunks), *carries = list_.temporary<T>(waves + 1);
    // Wave 0 only adds up.
    for (size_t wave = chunks == 1 ? 1 : 0; wave <= waves; ++wave)
      list_.launch_tasks<scan_wave>(tasks, [=](size_t task) {
        const size_t next = wave * tasks + task, own = next - tasks;
        const size_t to_scan = wave == 0 || own >= chunks ? 0 : std::min(chunk, n - own * chunk);
        // Nothing comes after the last chunk.
        const size_t to_add = next + 1 < chunks ? chunk : 0;
        T running = wave <= 1 ? init : carries[wave], total = to_add != 0 ? static_cast<T>(load(next * chunk)) : init;
        for (size_t earlier = own - task; to_scan != 0 && earlier < own; ++earlier)
          running = operation(running, totals[earlier]);
        const size_t from = own * chunk, ahead = next * chunk + 1;
        const auto go_on = [&](size_t at, const T& after) { store(from + at, std::exchange(running, after), after); };
        size_t done = 0;
        // Short sums of their own keep both chains from waiting for each operation.
        for (constexpr size_t turn = 8; to_add != 0 && to_scan != 0 && done + turn < chunk; done += turn) {
          T sums[turn] = {load(from + done)}, more = load(ahead + done);
          unroll<turn - 1>([&](size_t i) {
            sums[i + 1] = operation(sums[i], load(from + done + i + 1));
            more = operation(more, load(ahead + done + i + 1));
          });
          total = operation(total, more);
          unroll<turn>([&, start = running](size_t i) { go_on(done + i, operation(start, sums[i])); });
        }
        for (size_t at = done; at < to_scan; ++at) go_on(at, operation(running, load(from + at)));
        for (size_t at = done; at + 1 < to_add; ++at) total = operation(total, load(ahead + at));
        if (to_add != 0) totals[next] = total;
        if (to_scan != 0 && task + 1 == tasks) carries[wave + 1] = running;
      });
  }

  /// Finds each tile's total, scans those, and then goes through the tiles again.
  template <class Load, class Operation, class Store>
  SPOKE_LAUNCHES void run_tiles(size_t n, Load load, T init, Operation operation, Store store) {
    const size_t tiles = divide_up(n, tile);
    T* totals = list_.temporary<T>(tiles);
    const auto pass = [&](bool only_totals) {
      list_.launch<scan_tiles>(sycl::nd_range<1>(tiles * gpu_group, gpu_group), [=, memory = memory_](
                                                                                    sycl::nd_item<1> item) {
        T *values = &memory[0], *sums = values + tile;
        const size_t lane = item.get_local_id(0), group = item.get_group(0), first = group * tile;
        const size_t count = std::min(tile, n - first), active = divide_up(count, per_item), begin = lane * per_item;
        unroll<per_item>([&](size_t i) {
          if (const size_t at = i * gpu_group + lane; at < count) values[at] = load(first + at);
        });
        sycl::group_barrier(item.get_group());
        unroll<per_item - 1>([&](size_t i) {
          if (const size_t at = begin + i + 1; at < count) values[at] = operation(values[at - 1], values[at]);
        });
        if (lane < active) sums[lane] = values[std::min(begin + per_item, count) - 1];
        scan_slots(item, sums, active, operation);
        if (only_totals) {
          if (lane == 0) totals[group] = sums[active - 1];
          return;
        }
        const T carry = tiles > 1 ? totals[group] : init;
        const auto after = [&](size_t at) -> T {
          return operation(at < per_item ? carry : static_cast<T>(operation(carry, sums[at / per_item - 1])),
                           values[at]);
        };
        unroll<per_item>([&](size_t i) {
          if (const size_t at = i * gpu_group + lane; at < count)
            store(first + at, at == 0 ? carry : after(at - 1), after(at));
        });
      });
    };
    if (tiles > 1) {
      pass(true);
      run_tiles(tiles, load_from<T>{totals}, init, operation, store_before<T>{totals});
    }
    pass(false);
  }

  steps& list_;
  sycl::local_accessor<T> memory_;
};

} // namespace spoke::library
