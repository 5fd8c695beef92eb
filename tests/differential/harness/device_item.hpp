// A work-item on the device: HostItem's interface in terms of SYCL.
#pragma once

#include "tests/differential/harness/case.hpp"
#include "tests/differential/harness/cooperation.hpp"

#include <sycl/sycl.hpp>

namespace differential {

struct DeviceAtomics {
  template <Operation Which, class T> static T atomic(OperationTag<Which>, T* target, T operand) {
    const sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device> ref(*target);
    if constexpr (Which == Operation::add) return ref.fetch_add(operand);
    if constexpr (Which == Operation::subtract) return ref.fetch_sub(operand);
    if constexpr (Which == Operation::bit_and) return ref.fetch_and(operand);
    if constexpr (Which == Operation::bit_or) return ref.fetch_or(operand);
    if constexpr (Which == Operation::bit_xor) return ref.fetch_xor(operand);
    if constexpr (Which == Operation::min) return ref.fetch_min(operand);
    if constexpr (Which == Operation::max) return ref.fetch_max(operand);
    if constexpr (Which == Operation::exchange) return ref.exchange(operand);
    if constexpr (Which == Operation::multiply) {
      T old = ref.load();
      while (!ref.compare_exchange_weak(old, T(u64(old) * u64(operand)))) {
      }
      return old;
    }
  }
};

class RangeItem : public DeviceAtomics {
public:
  explicit RangeItem(sycl::id<1> id) : id_(id) {}
  u32 id() const { return u32(id_[0]); }

private:
  sycl::id<1> id_;
};

template <int Dimensions> class GroupItem : public DeviceAtomics {
public:
  explicit GroupItem(sycl::nd_item<Dimensions> item) : item_(item) {}

  u32 id() const { return u32(item_.get_global_linear_id()); }
  u32 local_id() const { return u32(item_.get_local_linear_id()); }
  u32 group_id() const { return u32(item_.get_group_linear_id()); }
  u32 work_group_size() const { return u32(item_.get_local_range().size()); }
  u32 lane() const { return group(sub_group).get_local_linear_id(); }
  u32 sub_group_id() const { return group(sub_group).get_group_linear_id(); }
  u32 sub_group_size() const { return group(sub_group).get_local_linear_range(); }

  void barrier(auto team) const { sycl::group_barrier(group(team)); }
  bool any(auto team, bool value) const { return sycl::any_of_group(group(team), value); }
  bool all(auto team, bool value) const { return sycl::all_of_group(group(team), value); }
  bool none(auto team, bool value) const { return sycl::none_of_group(group(team), value); }

  template <class T> T reduce(auto team, auto operation, T value) const {
    return sycl::reduce_over_group(group(team), value, function<T>(operation));
  }
  template <class T> T inclusive_scan(auto team, auto operation, T value) const {
    return sycl::inclusive_scan_over_group(group(team), value, function<T>(operation));
  }
  template <class T> T exclusive_scan(auto team, auto operation, T value) const {
    return sycl::exclusive_scan_over_group(group(team), value, function<T>(operation));
  }

  template <class T> T broadcast(auto team, T value, u32 source) const {
    return sycl::group_broadcast(group(team), value, source);
  }
  template <class T> T select(T value, u32 source) const {
    return sycl::select_from_group(group(sub_group), value, source);
  }
  template <class T> T shift_left(T value, u32 by) const {
    return if_from_lane(lane() + by, sycl::shift_group_left(group(sub_group), value, by), value);
  }
  template <class T> T shift_right(T value, u32 by) const {
    return if_from_lane(lane() - by, sycl::shift_group_right(group(sub_group), value, by), value);
  }
  template <class T> T permute_by_xor(T value, u32 mask) const {
    return if_from_lane(lane() ^ mask, sycl::permute_group_by_xor(group(sub_group), value, mask), value);
  }

private:
  sycl::group<Dimensions> group(TeamTag<Team::work_group>) const { return item_.get_group(); }
  sycl::sub_group group(TeamTag<Team::sub_group>) const { return item_.get_sub_group(); }

  /// What comes from a lane that does not exist is unspecified.
  template <class T> T if_from_lane(u32 source, const T& received, const T& own) const {
    return source < sub_group_size() ? received : own;
  }

  template <class T, Operation Which> static auto function(OperationTag<Which>) {
    if constexpr (Which == Operation::add) return sycl::plus<T>();
    if constexpr (Which == Operation::multiply) return sycl::multiplies<T>();
    if constexpr (Which == Operation::bit_and) return sycl::bit_and<T>();
    if constexpr (Which == Operation::bit_or) return sycl::bit_or<T>();
    if constexpr (Which == Operation::bit_xor) return sycl::bit_xor<T>();
    if constexpr (Which == Operation::min) return sycl::minimum<T>();
    if constexpr (Which == Operation::max) return sycl::maximum<T>();
  }

  sycl::nd_item<Dimensions> item_;
};

} // namespace differential
