// The group functions and algorithms in which each work-item gives one value.
#pragma once

#include <spoke/detail/group_collectives.hpp>

namespace sycl {

template <class Group, class T, spoke::detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) {
  return spoke::detail::broadcast(g, x, static_cast<unsigned>(local_linear_id));
}
template <class Group, class T, spoke::detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::id_type local_id) {
  return spoke::detail::broadcast(g, x, static_cast<unsigned>(spoke::detail::linearize(local_id, g.get_local_range())));
}

template <class Group, spoke::detail::if_group<Group> = 0> bool any_of_group(Group g, bool pred) {
  return spoke::detail::any(g, pred);
}
template <class Group, spoke::detail::if_group<Group> = 0> bool all_of_group(Group g, bool pred) {
  return !spoke::detail::any(g, !pred);
}
template <class Group, spoke::detail::if_group<Group> = 0> bool none_of_group(Group g, bool pred) {
  return !spoke::detail::any(g, pred);
}
template <class Group, class T, class Predicate, spoke::detail::if_group<Group> = 0>
bool any_of_group(Group g, T x, Predicate pred) {
  return sycl::any_of_group(g, static_cast<bool>(pred(x)));
}
template <class Group, class T, class Predicate, spoke::detail::if_group<Group> = 0>
bool all_of_group(Group g, T x, Predicate pred) {
  return sycl::all_of_group(g, static_cast<bool>(pred(x)));
}
template <class Group, class T, class Predicate, spoke::detail::if_group<Group> = 0>
bool none_of_group(Group g, T x, Predicate pred) {
  return sycl::none_of_group(g, static_cast<bool>(pred(x)));
}

template <class Group, class T, spoke::detail::if_sub_group<Group> = 0>
T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) {
  return spoke::detail::shuffle(g, x, g.get_local_linear_id() + delta);
}
template <class Group, class T, spoke::detail::if_sub_group<Group> = 0>
T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) {
  return spoke::detail::shuffle(g, x, g.get_local_linear_id() - delta);
}
template <class Group, class T, spoke::detail::if_sub_group<Group> = 0>
T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) {
  return spoke::detail::shuffle(g, x, g.get_local_linear_id() ^ mask);
}
template <class Group, class T, spoke::detail::if_sub_group<Group> = 0>
T select_from_group(Group g, T x, typename Group::id_type remote_local_id) {
  return spoke::detail::shuffle(g, x, static_cast<unsigned>(remote_local_id[0]));
}

template <class Group, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
T reduce_over_group(Group g, T x, BinaryOperation binary_op) {
  return spoke::detail::reduce(g, x, binary_op);
}
template <class Group, class V, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
T reduce_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  return static_cast<T>(binary_op(init, spoke::detail::reduce(g, static_cast<T>(x), binary_op)));
}

template <class Group, class V, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  const T before = spoke::detail::scan<false>(g, static_cast<T>(x), binary_op);
  return g.leader() ? init : static_cast<T>(binary_op(init, before));
}
template <class Group, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  return sycl::exclusive_scan_over_group(g, x, spoke::detail::empty_result<BinaryOperation, T>(), binary_op);
}

template <class Group, class T, class BinaryOperation, spoke::detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  return spoke::detail::scan<true>(g, x, binary_op);
}
template <class Group, class V, class BinaryOperation, class T, spoke::detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, V x, BinaryOperation binary_op, T init) {
  return static_cast<T>(binary_op(init, spoke::detail::scan<true>(g, static_cast<T>(x), binary_op)));
}

} // namespace sycl
