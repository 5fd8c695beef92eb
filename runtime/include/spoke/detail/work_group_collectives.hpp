// Broadcast, reduction and scan across a work-group, through local memory.
//
// A tree would need a barrier for each level, and barriers are what CPUs pay for. So where sub-groups have an
// instruction for the operation, they do most of the work between two barriers. Otherwise the values form a grid,
// which takes three or four barriers and about 2 * sqrt(size) serial steps.
#pragma once

#include <spoke/detail/sub_group_collectives.hpp>
#include <sycl/group.hpp>

namespace spoke::detail {

/// One result and a slot for each work-item. Collectives may follow each other with no barrier between them, because
/// - slots are not read after a collective's last barrier, so the next may write them at once;
/// - the result is not written before a collective's first barrier, so the last may still be reading it.
template <class T> class group_scratch {
  /// No type's slots start before this offset, so a result that fits in it is safe from them.
  static constexpr std::size_t reserved = 8;
  static constexpr std::size_t bytes = sizeof(T) > reserved ? sizeof(T) : reserved;

public:
  T& operator[](unsigned slot) const { return reinterpret_cast<T*>(start_ + bytes)[slot]; }
  void set_result(const T& value) const { *reinterpret_cast<T*>(start_) = value; }

  /// Waits for the result, and ends the collective.
  template <int Dimensions> T result(sycl::group<Dimensions> group) const {
    sycl::group_barrier(group);
    const T value = *reinterpret_cast<T*>(start_);
    if constexpr (bytes > reserved) sycl::group_barrier(group);
    return value;
  }

private:
  char* start_ = static_cast<char*>(SPOKE_BUILTIN(void*, "group_scratch", bytes));
};

template <class Group> unsigned position_in(Group group) { return static_cast<unsigned>(group.get_local_linear_id()); }
template <class Group> unsigned work_items_in(Group group) {
  return static_cast<unsigned>(group.get_local_linear_range());
}

/// A power of two near the square root of the usual group sizes.
inline unsigned split_for(unsigned size) { return size > 256 ? 32 : 16; }

template <int Dimensions, class T> T broadcast(sycl::group<Dimensions> group, const T& x, unsigned source) {
  const group_scratch<T> scratch;
  scratch[position_in(group)] = x;
  sycl::group_barrier(group);
  const T value = scratch[source];
  sycl::group_barrier(group);
  return value;
}

template <int Dimensions, class T, class Operation>
T reduce_in_grid(sycl::group<Dimensions> group, const T& x, Operation op, unsigned count) {
  const group_scratch<T> scratch;
  const unsigned position = position_in(group);
  const unsigned columns = split_for(work_items_in(group));
  scratch[position] = x;
  sycl::group_barrier(group);
  if (position < columns) {
    T sum = scratch[position];
    for (unsigned i = position + columns; i < count; i += columns) sum = static_cast<T>(op(sum, scratch[i]));
    scratch[position] = sum;
  }
  sycl::group_barrier(group);
  if (position == 0) {
    T sum = scratch[0];
    const unsigned used = count < columns ? count : columns;
    for (unsigned i = 1; i < used; ++i) sum = static_cast<T>(op(sum, scratch[i]));
    scratch.set_result(sum);
  }
  return scratch.result(group);
}

template <bool Inclusive, int Dimensions, class T, class Operation>
T scan_in_grid(sycl::group<Dimensions> group, const T& x, Operation op) {
  const group_scratch<T> scratch;
  const unsigned position = position_in(group);
  const unsigned size = work_items_in(group);
  const unsigned row = split_for(size);
  scratch[position] = x;
  sycl::group_barrier(group);
  // Scan each row by itself.
  if (const unsigned first = position * row; first < size) {
    const unsigned end = first + row < size ? first + row : size;
    T sum = scratch[first];
    for (unsigned i = first + 1; i < end; ++i) scratch[i] = sum = static_cast<T>(op(sum, scratch[i]));
  }
  sycl::group_barrier(group);
  // Make the last slot of each full row final.
  if (position == 0)
    for (unsigned i = 2 * row - 1; i < size; i += row) scratch[i] = static_cast<T>(op(scratch[i - row], scratch[i]));
  sycl::group_barrier(group);
  const unsigned last = Inclusive || position == 0 ? position : position - 1;
  const unsigned column = last & (row - 1);
  T sum = scratch[last];
  if (last >= row && column != row - 1) sum = static_cast<T>(op(scratch[last - column - 1], sum));
  sycl::group_barrier(group);
  return sum;
}

inline sycl::sub_group own_sub_group() { return factory::make<sycl::sub_group>(); }

/// A constant by the time that a driver compiles the kernel, so only one side of a branch on it is left.
inline bool has_wide_sub_groups() { return own_sub_group().get_max_local_range()[0] > 1; }

/// Stores each sub-group's total, which its last lane holds, and waits for them all.
template <int Dimensions, class T> void share_totals(sycl::group<Dimensions> group, group_scratch<T> scratch, T total) {
  const auto sub = own_sub_group();
  if (position_in(sub) == work_items_in(sub) - 1) scratch[sub.get_group_linear_id()] = total;
  sycl::group_barrier(group);
}

/// Combines the totals of the first `count` sub-groups. A whole sub-group calls this.
template <class T, class Operation> T combine_totals(group_scratch<T> scratch, unsigned count, Operation op) {
  const auto sub = own_sub_group();
  T sum = sycl::known_identity_v<Operation, T>;
  for (unsigned first = 0; first < count; first += work_items_in(sub))
    if (const unsigned i = first + position_in(sub); i < count) sum = static_cast<T>(op(sum, scratch[i]));
  return reduce_instruction<operation_of<Operation, T>>(sum);
}

/// Combines the totals of the sub-groups before this one.
template <int Dimensions, class T, class Operation>
T scan_totals(sycl::group<Dimensions> group, T total, Operation op) {
  const group_scratch<T> scratch;
  share_totals(group, scratch, total);
  const T before = combine_totals(scratch, own_sub_group().get_group_linear_id(), op);
  sycl::group_barrier(group);
  return before;
}

/// Combines the values of the first `count` work-items, in any order. The result means nothing if there are none.
template <int Dimensions, class T, class Operation>
T reduce(sycl::group<Dimensions> group, const T& x, Operation op, unsigned count) {
  if constexpr (has_sub_group_instruction<Operation, T>) {
    if (has_wide_sub_groups()) {
      const group_scratch<T> scratch;
      const auto sub = own_sub_group();
      const T value = position_in(group) < count ? x : sycl::known_identity_v<Operation, T>;
      share_totals(group, scratch, reduce_instruction<operation_of<Operation, T>>(value));
      if (sub.get_group_linear_id() == 0) {
        const T sum = combine_totals(scratch, sub.get_group_linear_range(), op);
        if (sub.leader()) scratch.set_result(sum);
      }
      return scratch.result(group);
    }
  }
  return reduce_in_grid(group, x, op, count);
}

/// Combines, in order, the values of the work-items before this one, and its own if Inclusive.
/// The first work-item's exclusive result means nothing.
template <bool Inclusive, int Dimensions, class T, class Operation>
T scan(sycl::group<Dimensions> group, const T& x, Operation op) {
  // In more dimensions a sub-group may be a tile, and not a run of linear ids.
  if constexpr (has_sub_group_instruction<Operation, T> && Dimensions == 1) {
    if (has_wide_sub_groups()) {
      const T own = detail::scan<Inclusive>(own_sub_group(), x, op);
      return static_cast<T>(op(scan_totals(group, Inclusive ? own : static_cast<T>(op(own, x)), op), own));
    }
  }
  return scan_in_grid<Inclusive>(group, x, op);
}

template <int Dimensions> bool any(sycl::group<Dimensions> group, bool predicate) {
  return reduce(group, unsigned{predicate}, sycl::maximum<>(), work_items_in(group)) != 0;
}

} // namespace spoke::detail
