// A work-item on the host: the plainest possible model of group algorithms and atomics, which uses nothing of Spoke.
#pragma once

#include "tests/differential/harness/host_group.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace differential {

class HostItem {
public:
  HostItem(HostGroup& group, u32 group_id, u32 local_id) : group_(group), group_id_(group_id), local_id_(local_id) {}

  u32 id() const { return group_id_ * work_group_size() + local_id_; }
  u32 local_id() const { return local_id_; }
  u32 group_id() const { return group_id_; }
  u32 work_group_size() const { return group_.size(); }
  u32 lane() const { return group_.seat(local_id_).lane; }
  u32 sub_group_id() const { return group_.seat(local_id_).sub_group; }
  u32 sub_group_size() const { return group_.seat(local_id_).size; }

  void barrier(Team team) const { group_.meet(team, nullptr); }
  bool any(Team team, bool value) const { return reduce(team, op::bit_or, u32{value}) != 0; }
  bool all(Team team, bool value) const { return reduce(team, op::bit_and, u32{value}) != 0; }
  bool none(Team team, bool value) const { return !any(team, value); }

  template <class T> T reduce(Team team, Operation operation, T value) const {
    return fold(team, operation, value, team == Team::work_group ? work_group_size() : sub_group_size());
  }
  template <class T> T inclusive_scan(Team team, Operation operation, T value) const {
    return fold(team, operation, value, rank(team) + 1);
  }
  template <class T> T exclusive_scan(Team team, Operation operation, T value) const {
    return fold(team, operation, value, rank(team));
  }

  /// Gives the work-item's own value if there is no such source.
  template <class T> T broadcast(Team team, T value, u32 source) const {
    const std::vector<T> values = group_.gather(team, value);
    return source < values.size() ? T(values[source]) : value;
  }
  template <class T> T select(T value, u32 source) const { return broadcast(sub_group, value, source); }
  template <class T> T shift_left(T value, u32 by) const { return select(value, lane() + by); }
  template <class T> T shift_right(T value, u32 by) const { return select(value, lane() - by); }
  template <class T> T permute_by_xor(T value, u32 mask) const { return select(value, lane() ^ mask); }

  template <class T> static T atomic(Operation operation, T* target, T operand) {
    return std::exchange(*target, combine(operation, *target, operand));
  }

private:
  u32 rank(Team team) const { return team == Team::work_group ? local_id_ : lane(); }

  template <class T> T fold(Team team, Operation operation, T value, u32 count) const {
    const std::vector<T> values = group_.gather(team, value);
    T result = identity<T>(operation);
    for (u32 index = 0; index < count; ++index) result = combine(operation, result, values[index]);
    return result;
  }

  template <class T> static T identity(Operation operation) {
    using Limits = std::numeric_limits<T>;
    switch (operation) {
    case Operation::multiply: return T(1);
    case Operation::bit_and: return T(-1);
    case Operation::min: return Limits::has_infinity ? Limits::infinity() : Limits::max();
    case Operation::max: return Limits::has_infinity ? T(-Limits::infinity()) : Limits::lowest();
    default: return T(0);
    }
  }

  template <class T> static T combine(Operation operation, T a, T b) {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, u64, T>;
    switch (operation) {
    case Operation::add: return T(Wrapping(a) + Wrapping(b));
    case Operation::subtract: return T(Wrapping(a) - Wrapping(b));
    case Operation::multiply: return T(Wrapping(a) * Wrapping(b));
    case Operation::bit_and: return T(u64(a) & u64(b));
    case Operation::bit_or: return T(u64(a) | u64(b));
    case Operation::bit_xor: return T(u64(a) ^ u64(b));
    case Operation::min: return std::min(a, b);
    case Operation::max: return std::max(a, b);
    default: return b;
    }
  }

  HostGroup& group_;
  u32 group_id_;
  u32 local_id_;
};

} // namespace differential
