// The group algorithms in which the work-items share a range of memory.
//
// Each starts with a barrier, as a work-item may read what another has just written.
#pragma once

#include <spoke/detail/group_collectives.hpp>

namespace spoke::detail {

template <class Pointer> using pointee_t = std::decay_t<decltype(*std::declval<Pointer>())>;

/// Calls function(i) for this work-item's share of [begin, end), beside its neighbours'. All work-items loop equally
/// often, which lets a CPU run them as one vector.
template <class Group, class Function>
void for_own_share(Group group, std::size_t begin, std::size_t end, const Function& function) {
  const std::size_t position = group.get_local_linear_id();
  const std::size_t size = group.get_local_linear_range();
  // Worked out first: with a size of 1, Intel's CPU compiler crashes on a loop that leaves this behind.
  const std::size_t rest = begin < end ? end - (end - begin) % size : begin;
  for (std::size_t first = begin; first < rest; first += size) function(first + position);
  if (rest + position < end) function(rest + position);
}

/// The result means nothing if the range is empty.
template <class T, class Group, class Pointer, class Operation>
T reduce_range(Group group, Pointer first, std::size_t length, Operation op) {
  const std::size_t size = group.get_local_linear_range();
  sycl::group_barrier(group);
  T sum{};
  if (position_in(group) < length) sum = static_cast<T>(first[position_in(group)]);
  for_own_share(group, size, length, [&](std::size_t i) { sum = static_cast<T>(op(sum, static_cast<T>(first[i]))); });
  return detail::reduce(group, sum, op, static_cast<unsigned>(length < size ? length : size));
}

struct stretch {
  std::size_t begin, end;
};

/// One of `parts` runs that make up a range. The last ones may be empty, and then begin after they end.
inline stretch stretch_of(std::size_t length, std::size_t part, std::size_t parts) {
  const std::size_t each = (length + parts - 1) / parts;
  return {part * each, (part + 1) * each < length ? (part + 1) * each : length};
}

// Both scans give out stretches of the range, so that any length needs only one scan across the group.

template <bool Inclusive, bool HasInit, class Group, class In, class Out, class T, class Operation>
void scan_by_work_item(Group group, In first, std::size_t length, Out result, const T& init, Operation op) {
  const auto [begin, end] = stretch_of(length, position_in(group), work_items_in(group));
  T sum = init;
  if (begin < end) sum = static_cast<T>(first[begin]);
  for (std::size_t i = begin + 1; i < end; ++i) sum = static_cast<T>(op(sum, static_cast<T>(first[i])));

  sum = detail::scan<false>(group, sum, op);
  if constexpr (HasInit) sum = begin == 0 ? init : static_cast<T>(op(init, sum));
  for (std::size_t i = begin; i < end; ++i) {
    const T value = static_cast<T>(first[i]);
    const T next = HasInit || i != 0 ? static_cast<T>(op(sum, value)) : value;
    result[i] = Inclusive ? next : sum;
    sum = next;
  }
}

/// Neighbouring lanes touch neighbouring elements.
template <bool Inclusive, class Group, class In, class Out, class T, class Operation>
void scan_by_sub_group([[maybe_unused]] Group group, In first, std::size_t length, Out result, T carry, Operation op) {
  constexpr T identity = sycl::known_identity_v<Operation, T>;
  const auto sub = own_sub_group();
  stretch own{0, length};
  if constexpr (!std::is_same_v<Group, sycl::sub_group>) {
    own = stretch_of(length, sub.get_group_linear_id(), sub.get_group_linear_range());
    T sum = identity;
    for_own_share(sub, own.begin, own.end,
                  [&](std::size_t i) { sum = static_cast<T>(op(sum, static_cast<T>(first[i]))); });
    carry = static_cast<T>(op(carry, scan_totals(group, detail::reduce(sub, sum, op), op)));
  }
  for (std::size_t tile = own.begin; tile < own.end; tile += work_items_in(sub)) {
    const std::size_t i = tile + position_in(sub);
    const T value = i < own.end ? static_cast<T>(first[i]) : identity;
    const T sum = static_cast<T>(op(carry, detail::scan<Inclusive>(sub, value, op)));
    if (i < own.end) result[i] = sum;
    carry = detail::broadcast(sub, Inclusive ? sum : static_cast<T>(op(sum, value)), work_items_in(sub) - 1);
  }
}

/// Without HasInit the scan is inclusive and `init` is ignored. The output may be the input.
template <bool Inclusive, bool HasInit, class Group, class In, class Out, class T, class Operation>
Out scan_range(Group group, In first, std::size_t length, Out result, const T& init, Operation op) {
  sycl::group_barrier(group);
  bool by_sub_group = false;
  if constexpr (has_sub_group_instruction<Operation, T>) {
    by_sub_group = has_wide_sub_groups();
    if (by_sub_group)
      scan_by_sub_group<Inclusive>(group, first, length, result, HasInit ? init : sycl::known_identity_v<Operation, T>,
                                   op);
  }
  if (!by_sub_group) scan_by_work_item<Inclusive, HasInit>(group, first, length, result, init, op);
  sycl::group_barrier(group);
  return result + length;
}

} // namespace spoke::detail

namespace sycl {

template <class Group, class Ptr, class Predicate, spoke::detail::if_group<Group> = 0>
bool joint_any_of(Group g, Ptr first, Ptr last, Predicate pred) {
  const std::size_t length = last - first;
  group_barrier(g);
  bool found = false;
  spoke::detail::for_own_share(g, 0, length, [&](std::size_t i) { found |= static_cast<bool>(pred(first[i])); });
  return spoke::detail::any(g, found);
}
template <class Group, class Ptr, class Predicate, spoke::detail::if_group<Group> = 0>
bool joint_all_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, [&pred](auto& x) { return !pred(x); });
}
template <class Group, class Ptr, class Predicate, spoke::detail::if_group<Group> = 0>
bool joint_none_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, pred);
}

template <class Group, class Ptr, class BinaryOperation, spoke::detail::if_group<Group> = 0>
spoke::detail::pointee_t<Ptr> joint_reduce(Group g, Ptr first, Ptr last, BinaryOperation binary_op) {
  using T = spoke::detail::pointee_t<Ptr>;
  const T sum = spoke::detail::reduce_range<T>(g, first, last - first, binary_op);
  if constexpr (has_known_identity_v<BinaryOperation, T>)
    return first == last ? known_identity_v<BinaryOperation, T> : sum;
  else
    return sum;
}
template <class Group, class Ptr, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
T joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation binary_op) {
  const T sum = spoke::detail::reduce_range<T>(g, first, last - first, binary_op);
  return first == last ? init : static_cast<T>(binary_op(init, sum));
}

template <class Group, class InPtr, class OutPtr, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init, BinaryOperation binary_op) {
  return spoke::detail::scan_range<false, true>(g, first, last - first, result, init, binary_op);
}
template <class Group, class InPtr, class OutPtr, class BinaryOperation, spoke::detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, BinaryOperation binary_op) {
  const auto init = spoke::detail::empty_result<BinaryOperation, spoke::detail::pointee_t<OutPtr>>();
  return sycl::joint_exclusive_scan(g, first, last, result, init, binary_op);
}

template <class Group, class InPtr, class OutPtr, class BinaryOperation, class T, spoke::detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, BinaryOperation binary_op, T init) {
  return spoke::detail::scan_range<true, true>(g, first, last - first, result, init, binary_op);
}
template <class Group, class InPtr, class OutPtr, class BinaryOperation, spoke::detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, BinaryOperation binary_op) {
  return spoke::detail::scan_range<true, false>(g, first, last - first, result, spoke::detail::pointee_t<OutPtr>{},
                                                binary_op);
}

} // namespace sycl
