// The group algorithms in which the work-items share a range of memory.
//
// Each starts with a barrier, as a work-item may read what another has just written.
#pragma once

#include <spoke/detail/group_collectives.hpp>

namespace spoke::detail {

template <class Pointer> using pointee_t = std::decay_t<decltype(*std::declval<Pointer>())>;

/// The result means nothing if the range is empty.
template <class T, class Group, class Pointer, class Operation>
T reduce_range(Group group, Pointer first, std::size_t length, Operation op) {
  const std::size_t position = group.get_local_linear_id();
  const std::size_t size = group.get_local_linear_range();
  sycl::group_barrier(group);
  T sum{};
  if (position < length) sum = static_cast<T>(first[position]);
  for (std::size_t i = position + size; i < length; i += size) sum = static_cast<T>(op(sum, static_cast<T>(first[i])));
  return detail::reduce(group, sum, op, static_cast<unsigned>(length < size ? length : size));
}

/// Each work-item takes one stretch of the range, so that any length needs only one scan across the group.
/// Without HasInit the scan is inclusive and `init` is ignored. The output may be the input.
template <bool Inclusive, bool HasInit, class Group, class In, class Out, class T, class Operation>
Out scan_range(Group group, In first, std::size_t length, Out result, const T& init, Operation op) {
  const std::size_t size = group.get_local_linear_range();
  const std::size_t stretch = (length + size - 1) / size;
  const std::size_t begin = group.get_local_linear_id() * stretch;
  const std::size_t end = begin + stretch < length ? begin + stretch : length;
  sycl::group_barrier(group);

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
  for (std::size_t i = g.get_local_linear_id(); i < length; i += g.get_local_linear_range())
    found |= static_cast<bool>(pred(first[i]));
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
