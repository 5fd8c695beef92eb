// sycl::sub_group: the sub-group of the running work-item.
#pragma once

#include <cstdint>
#include <sycl/group.hpp>

namespace sycl {

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id_type get_group_id() const { return get_group_linear_id(); }
  id_type get_local_id() const { return get_local_linear_id(); }
  range_type get_local_range() const { return get_local_linear_range(); }
  range_type get_group_range() const { return get_group_linear_range(); }
  range_type get_max_local_range() const { return max_size_; }

  linear_id_type get_group_linear_id() const { return id_; }
  linear_id_type get_local_linear_id() const { return local_id_; }
  linear_id_type get_group_linear_range() const { return count_; }
  linear_id_type get_local_linear_range() const { return size_; }
  bool leader() const { return get_local_linear_id() == 0; }

  /// Not in SYCL 2020, but common in programs that predate group_barrier.
  void barrier(access::fence_space = access::fence_space::global_and_local) const {
    SPOKE_BUILTIN(void, "barrier", static_cast<int>(fence_scope), static_cast<int>(fence_scope));
  }

  friend bool operator==(const sub_group& a, const sub_group& b) { return a.id_ == b.id_; }
  friend bool operator!=(const sub_group& a, const sub_group& b) { return a.id_ != b.id_; }

private:
  friend struct spoke::detail::factory;
  sub_group() = default;

  linear_id_type id_ = SPOKE_BUILTIN(unsigned, "sub_group.id");
  linear_id_type local_id_ = SPOKE_BUILTIN(unsigned, "sub_group.local_id");
  linear_id_type count_ = SPOKE_BUILTIN(unsigned, "sub_group.count");
  linear_id_type size_ = SPOKE_BUILTIN(unsigned, "sub_group.size");
  linear_id_type max_size_ = SPOKE_BUILTIN(unsigned, "sub_group.max_size");
};

template <> struct is_group<sub_group> : std::true_type {};

} // namespace sycl
