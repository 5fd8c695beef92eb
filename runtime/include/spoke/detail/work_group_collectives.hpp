// Broadcast, reduction and scan across a work-group, through local memory.
//
// Every form has a fixed number of barriers, none of them under a condition, and about 2 * sqrt(size) serial steps:
// a tree would need a barrier for each level, and barriers are what CPUs pay for.
#pragma once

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
  sycl::group_barrier(group);
  if (position_in(group) == source) scratch.set_result(x);
  return scratch.result(group);
}

/// Combines the values of the first `count` work-items, in any order. The result means nothing if there are none.
template <int Dimensions, class T, class Operation>
T reduce(sycl::group<Dimensions> group, const T& x, Operation op, unsigned count) {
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

/// Combines, in order, the values of the work-items before this one, and its own if Inclusive.
/// The first work-item's exclusive result means nothing.
template <bool Inclusive, int Dimensions, class T, class Operation>
T scan(sycl::group<Dimensions> group, const T& x, Operation op) {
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

template <int Dimensions> bool any(sycl::group<Dimensions> group, bool predicate) {
  return reduce(group, unsigned{predicate}, [](unsigned a, unsigned b) { return a | b; }, work_items_in(group)) != 0;
}

} // namespace spoke::detail
