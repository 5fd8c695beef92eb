// A stable radix sort, from the lowest digit. Each pass counts digits by part, scans the counts, and moves the
// elements.
#pragma once

#include <spoke/library/scan.hpp>

namespace spoke::library {

struct count_digits;
struct move_by_digit;
struct copy_sorted;
/// Stands for the values of a sort that has none.
struct no_value {};

/// An unsigned number in the same order as the key.
template <class Key> auto ordered_bits(Key key) {
  static_assert(std::is_integral_v<Key> || detail::is_floating<Key>, "a key is an integer or a floating-point number");
  using std::conditional_t;
  using Bits = conditional_t<
      sizeof key == 1, std::uint8_t,
      conditional_t<sizeof key == 2, std::uint16_t, conditional_t<sizeof key == 4, std::uint32_t, std::uint64_t>>>;
  constexpr auto sign = static_cast<Bits>(Bits{1} << (8 * sizeof key - 1));
  const auto bits = sycl::bit_cast<Bits>(key);
  if constexpr (detail::is_floating<Key>)
    return static_cast<Bits>(bits >= sign ? ~bits : bits | sign);
  else
    return static_cast<Bits>(std::is_signed_v<Key> ? bits ^ sign : bits);
}

template <class Key, class Value> struct sort_pass {
  static constexpr bool has_values = !std::is_same_v<Value, no_value>;

  template <unsigned Digits> unsigned digit(Key key) const {
    return (static_cast<unsigned>(ordered_bits(key) >> shift) ^ flip) % Digits;
  }
  void move(size_t from, size_t to, Key key) const {
    keys_out[to] = key;
    if constexpr (has_values) values_out[to] = values[from];
  }

  Key *keys, *keys_out;
  Value *values, *values_out;
  size_t n, parts;
  /// By digit and then by part.
  std::uint32_t* counts;
  unsigned shift, flip;
};

/// A task has a long run, and keeps its 256 counters in the first cache.
template <class Pass, class Scan>
SPOKE_LAUNCHES void sort_runs(steps& list, const Pass& pass, const Scan& scan_counts) {
  constexpr unsigned digits = 256;
  const size_t run = divide_up(pass.n, pass.parts);
  list.launch_tasks<count_digits>(pass.parts, [=](size_t part) {
    std::uint32_t counts[digits] = {};
    for (size_t i = part * run, end = std::min(pass.n, i + run); i < end; ++i)
      ++counts[pass.template digit<digits>(pass.keys[i])];
    for (unsigned digit = 0; digit < digits; ++digit) pass.counts[digit * pass.parts + part] = counts[digit];
  });
  scan_counts();
  list.launch_tasks<move_by_digit>(pass.parts, [=](size_t part) {
    std::uint32_t places[digits];
    for (unsigned digit = 0; digit < digits; ++digit) places[digit] = pass.counts[digit * pass.parts + part];
    for (size_t i = part * run, end = std::min(pass.n, i + run); i < end; ++i) {
      const auto key = pass.keys[i];
      pass.move(i, places[pass.template digit<digits>(key)]++, key);
    }
  });
}

/// A work-group sorts its tile in local memory first, so that neighbours write to neighbouring places.
struct sort_tiles {
  static constexpr unsigned digits = 16, lanes = 128, per_item = 9, tile = lanes * per_item;

  explicit sort_tiles(steps& list)
      : memory(list.local<std::uint32_t>(list.for_cpu() ? 1 : digits * lanes + 2 * tile + lanes)) {}

  template <class Pass, class Scan>
  SPOKE_LAUNCHES void run(steps& list, const Pass& pass, const Scan& scan_counts) const {
    const sycl::nd_range<1> space(pass.parts * lanes, lanes);
    list.launch<count_digits>(space, [=, counts = memory](sycl::nd_item<1> item) {
      using counter = sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                       sycl::access::address_space::local_space>;
      const size_t lane = item.get_local_id(0), part = item.get_group(0);
      if (lane < digits) counts[lane] = 0;
      sycl::group_barrier(item.get_group());
      unroll<per_item>([&](size_t i) {
        if (const size_t at = part * tile + i * lanes + lane; at < pass.n)
          ++counter(counts[pass.template digit<digits>(pass.keys[at])]);
      });
      sycl::group_barrier(item.get_group());
      if (lane < digits) pass.counts[lane * pass.parts + part] = counts[lane];
    });
    scan_counts();
    list.launch<move_by_digit>(space, [=, memory = memory](sycl::nd_item<1> item) {
      // `ranks` is by digit and then by lane. It counts, and then says where each lane's next element of a digit goes.
      std::uint32_t *ranks = &memory[0], *digit_of = ranks + digits * lanes, *sources = digit_of + tile,
                    *sums = sources + tile;
      const unsigned lane = item.get_local_id(0);
      const size_t part = item.get_group(0), first = part * tile, count = std::min<size_t>(tile, pass.n - first);
      const auto for_each = [&](unsigned start, unsigned step, const auto& visit) {
        unroll<per_item>([&](unsigned i) {
          if (const unsigned at = start + i * step; at < count) visit(at);
        });
        sycl::group_barrier(item.get_group());
      };
      unroll<digits>([&](size_t digit) { ranks[digit * lanes + lane] = 0; });
      for_each(lane, lanes, [&](unsigned at) { digit_of[at] = pass.template digit<digits>(pass.keys[first + at]); });
      for_each(lane * per_item, 1, [&](unsigned at) { ++ranks[digit_of[at] * lanes + lane]; });
      std::uint32_t sum = 0;
      unroll<digits>([&](size_t i) { sum += std::exchange(ranks[lane * digits + i], sum); });
      sums[lane] = sum;
      scan_slots(item, sums, lanes, std::plus<>());
      unroll<digits>([&](size_t i) { ranks[lane * digits + i] += sums[lane] - sum; });
      sycl::group_barrier(item.get_group());
      for_each(lane * per_item, 1, [&](unsigned at) { sources[ranks[digit_of[at] * lanes + lane]++] = at; });
      for_each(lane, lanes, [&](unsigned rank) {
        const unsigned at = sources[rank], digit = digit_of[at], start = digit == 0 ? 0 : ranks[digit * lanes - 1];
        pass.move(first + at, pass.counts[digit * pass.parts + part] + (rank - start), pass.keys[first + at]);
      });
    });
  }

  sycl::local_accessor<std::uint32_t> memory;
};

template <class Key, class Value>
SPOKE_LAUNCHES void sort(steps& list, Key* keys, Value* values, size_t n, bool descends) {
  using Pass = sort_pass<Key, Value>;
  if (n < 2) return;
  const unsigned bits = list.for_cpu() ? 8 : 4;
  const size_t parts =
      list.for_cpu() ? std::min(divide_up(n, 16384), 2 * list.compute_units()) : divide_up(n, sort_tiles::tile);
  Pass pass{keys,
            list.temporary<Key>(n),
            values,
            Pass::has_values ? list.temporary<Value>(n) : nullptr,
            n,
            parts,
            list.temporary<std::uint32_t>(parts << bits),
            0,
            descends ? ~0U : 0U};
  scanner<std::uint32_t> scan(list);
  const auto scan_counts = [&] {
    scan.run(parts << bits, load_from<std::uint32_t>{pass.counts}, 0, std::plus<>(),
             store_before<std::uint32_t>{pass.counts});
  };
  const sort_tiles tiles(list);
  for (; pass.shift < 8 * sizeof(Key); pass.shift += bits) {
    list.for_cpu() ? sort_runs(list, pass, scan_counts) : tiles.run(list, pass, scan_counts);
    std::swap(pass.keys, pass.keys_out);
    std::swap(pass.values, pass.values_out);
  }
  // Only then may the number of passes be odd.
  if constexpr (sizeof(Key) == 1)
    if (pass.keys != keys)
      list.launch<copy_sorted>(sycl::range<1>(n), [=](size_t i) { pass.move(i, i, pass.keys[i]); });
}

} // namespace spoke::library
