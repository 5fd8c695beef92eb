// sycl::nd_item: a work-item of a kernel launched over an nd_range.
#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

template <int Dimensions = 1> class nd_item {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id<Dimensions> get_global_id() const { return global_id_; }
  std::size_t get_global_id(int dimension) const { return get_global_id()[dimension]; }
  std::size_t get_global_linear_id() const {
    return spoke::detail::linearize(get_global_id() - get_offset(), get_global_range());
  }
  id<Dimensions> get_local_id() const { return local_id_; }
  std::size_t get_local_id(int dimension) const { return get_local_id()[dimension]; }
  std::size_t get_local_linear_id() const { return spoke::detail::linearize(local_id_, get_local_range()); }

  group<Dimensions> get_group() const { return group_; }
  sub_group get_sub_group() const { return spoke::detail::factory::make<sub_group>(); }
  std::size_t get_group(int dimension) const { return group_.get_group_id(dimension); }
  std::size_t get_group_linear_id() const { return group_.get_group_linear_id(); }

  range<Dimensions> get_group_range() const { return group_.get_group_range(); }
  std::size_t get_group_range(int dimension) const { return get_group_range()[dimension]; }
  range<Dimensions> get_global_range() const { return global_range_; }
  std::size_t get_global_range(int dimension) const { return get_global_range()[dimension]; }
  range<Dimensions> get_local_range() const { return group_.get_local_range(); }
  std::size_t get_local_range(int dimension) const { return get_local_range()[dimension]; }
  id<Dimensions> get_offset() const { return offset_; }
  nd_range<Dimensions> get_nd_range() const { return {get_global_range(), get_local_range(), get_offset()}; }

  void barrier(access::fence_space = access::fence_space::global_and_local) const { group_barrier(get_group()); }
  template <access_mode Mode = access_mode::read_write>
  void mem_fence(access::fence_space space = access::fence_space::global_and_local) const {
    group_.template mem_fence<Mode>(space);
  }

  template <class To, class From>
  device_event async_work_group_copy(To to, From from, std::size_t count, std::size_t stride = 1) const {
    return group_.async_work_group_copy(to, from, count, stride);
  }
  template <class... Events> void wait_for(Events... events) const { group_.wait_for(events...); }

  friend bool operator==(const nd_item& a, const nd_item& b) {
    return a.global_id_ == b.global_id_ && a.group_ == b.group_ && a.offset_ == b.offset_;
  }
  friend bool operator!=(const nd_item& a, const nd_item& b) { return !(a == b); }

private:
  friend struct spoke::detail::factory;
  explicit nd_item(const id<Dimensions>& own) : global_id_(own) {}

  id<Dimensions> global_id_;
  id<Dimensions> local_id_ = spoke::detail::local_id<Dimensions>();
  id<Dimensions> offset_ = spoke::detail::global_offset<Dimensions>();
  range<Dimensions> global_range_ = spoke::detail::global_size<Dimensions>();
  group<Dimensions> group_ = spoke::detail::factory::make<group<Dimensions>>();
};

} // namespace sycl

namespace spoke::detail {

template <int Dimensions> sycl::nd_item<Dimensions> make_nd_item() {
  return factory::make<sycl::nd_item<Dimensions>>(global_id<Dimensions>());
}

} // namespace spoke::detail
