// The few collectives that the group algorithms are made of, for both kinds of group.
#pragma once

#include <spoke/detail/sub_group_collectives.hpp>
#include <spoke/detail/work_group_collectives.hpp>

namespace spoke::detail {

template <class Group> using if_group = require<sycl::is_group_v<std::decay_t<Group>>>;
template <class Group> using if_sub_group = require<std::is_same_v<std::decay_t<Group>, sycl::sub_group>>;

/// Combines the values of all work-items, with any commutative operation and no need for its identity.
template <class Group, class T, class Operation> T reduce(Group group, const T& x, Operation op) {
  return detail::reduce(group, x, op, work_items_in(group));
}

/// The result of combining no values. Beyond the known identities, that of a sum or product of any class, such as
/// std::complex, and that of a logical operation on numbers.
template <class Operation, class T> constexpr T empty_result() {
  constexpr operation op = operation_of<Operation, T>;
  if constexpr (sycl::has_known_identity_v<Operation, T>) {
    return sycl::known_identity_v<Operation, T>;
  } else if constexpr (op == operation::multiplies || op == operation::logical_and) {
    return T(1);
  } else {
    static_assert(op == operation::plus || op == operation::logical_or,
                  "this operation has no known identity for this type: pass an initial value");
    return T{};
  }
}

} // namespace spoke::detail
