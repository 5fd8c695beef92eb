// sycl::group: the work-group of the running work-item, and the barrier of any group.
#pragma once

#include <spoke/detail/work_item.hpp>
#include <sycl/device_event.hpp>
#include <sycl/h_item.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <int Dimensions = 1> class group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  id_type get_group_id() const { return id_; }
  std::size_t get_group_id(int dimension) const { return get_group_id()[dimension]; }
  std::size_t operator[](int dimension) const { return get_group_id(dimension); }
  id_type get_local_id() const { return spoke::detail::local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const { return get_local_id()[dimension]; }
  range_type get_local_range() const { return local_range_; }
  std::size_t get_local_range(int dimension) const { return get_local_range()[dimension]; }
  range_type get_group_range() const { return group_range_; }
  std::size_t get_group_range(int dimension) const { return get_group_range()[dimension]; }
  range_type get_max_local_range() const { return get_local_range(); }

  std::size_t get_group_linear_id() const { return spoke::detail::linearize(get_group_id(), get_group_range()); }
  std::size_t get_local_linear_id() const { return spoke::detail::linearize(get_local_id(), get_local_range()); }
  std::size_t get_group_linear_range() const { return get_group_range().size(); }
  std::size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }

  template <class Function> void parallel_for_work_item(Function function) const {
    spoke::detail::on_each_work_item<true>(
        [&] { function(spoke::detail::factory::make<h_item<Dimensions>>(get_local_id(), get_local_range())); });
  }
  template <class Function> void parallel_for_work_item(range_type logical_range, Function function) const {
    spoke::detail::on_each_work_item<true>([&] { spoke::detail::for_own_points<0>({}, logical_range, function); });
  }

  // The names of SYCL 1.2.1.
  id_type get_id() const { return get_group_id(); }
  std::size_t get_id(int dimension) const { return get_group_id(dimension); }
  std::size_t get_linear_id() const { return get_group_linear_id(); }
  range_type get_global_range() const { return local_range_ * group_range_; }
  std::size_t get_global_range(int dimension) const { return get_global_range()[dimension]; }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, fence_scope);
  }

  /// The stride applies to whichever side is in global memory.
  template <class To, access::decorated ToDecoration, class From, access::decorated FromDecoration>
  device_event async_work_group_copy(local_ptr<To, ToDecoration> to, global_ptr<From, FromDecoration> from,
                                     std::size_t count, std::size_t stride = 1) const {
    return copy<To>(to.get(), 1, from.get(), stride, count);
  }
  template <class To, access::decorated ToDecoration, class From, access::decorated FromDecoration>
  device_event async_work_group_copy(global_ptr<To, ToDecoration> to, local_ptr<From, FromDecoration> from,
                                     std::size_t count, std::size_t stride = 1) const {
    return copy<To>(to.get(), stride, from.get(), 1, count);
  }
  template <class... Events> void wait_for(Events...) const {
    static_assert((std::is_same_v<Events, device_event> && ...), "wait_for takes device_event objects");
    spoke::detail::factory::make<device_event>().wait();
  }

  friend bool operator==(const group& a, const group& b) {
    return a.id_ == b.id_ && a.local_range_ == b.local_range_ && a.group_range_ == b.group_range_;
  }
  friend bool operator!=(const group& a, const group& b) { return !(a == b); }

private:
  friend struct spoke::detail::factory;
  group() = default;

  template <class T>
  device_event copy(T* to, std::size_t to_stride, const T* from, std::size_t from_stride, std::size_t count) const {
    spoke::detail::on_each_work_item<false>([&] {
      for (std::size_t i = get_local_linear_id(); i < count; i += get_local_linear_range())
        to[i * to_stride] = from[i * from_stride];
    });
    return spoke::detail::factory::make<device_event>();
  }

  // Held by value, as a program may store a group and read it elsewhere. The optimiser drops what is not used.
  id_type id_ = spoke::detail::group_id<Dimensions>();
  range_type local_range_ = spoke::detail::local_size<Dimensions>();
  range_type group_range_ = spoke::detail::group_count<Dimensions>();
};

template <class T> struct is_group : std::false_type {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

template <class Group, spoke::detail::require<is_group_v<Group>> = 0>
void group_barrier(Group, memory_scope fence_scope = Group::fence_scope) {
  SPOKE_BUILTIN(void, "barrier", static_cast<int>(Group::fence_scope), static_cast<int>(fence_scope));
}

} // namespace sycl
