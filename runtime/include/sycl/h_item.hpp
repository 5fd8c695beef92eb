// sycl::h_item: a work-item of a hierarchical kernel, and the memory that is its own.
#pragma once

#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions> class group;

template <int Dimensions> class h_item {
  using part = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  part get_global() const { return global_; }
  part get_local() const { return logical_; }
  part get_logical_local() const { return logical_; }
  part get_physical_local() const { return physical_; }

#define SPOKE_QUERIES(name, member)                                                                                    \
  range<Dimensions> get_##name##_range() const { return member.get_range(); }                                          \
  std::size_t get_##name##_range(int dimension) const { return member.get_range(dimension); }                          \
  id<Dimensions> get_##name##_id() const { return member.get_id(); }                                                   \
  std::size_t get_##name##_id(int dimension) const { return member.get_id(dimension); }
  SPOKE_QUERIES(global, global_)
  SPOKE_QUERIES(local, logical_)
  SPOKE_QUERIES(logical_local, logical_)
  SPOKE_QUERIES(physical_local, physical_)
#undef SPOKE_QUERIES

  friend bool operator==(const h_item& a, const h_item& b) {
    return a.global_ == b.global_ && a.logical_ == b.logical_ && a.physical_ == b.physical_;
  }
  friend bool operator!=(const h_item& a, const h_item& b) { return !(a == b); }

private:
  friend struct spoke::detail::factory;
  h_item(const id<Dimensions>& point, const range<Dimensions>& extent)
      : global_(make(spoke::detail::global_id<Dimensions>(), spoke::detail::global_size<Dimensions>())),
        logical_(make(point, extent)),
        physical_(make(spoke::detail::local_id<Dimensions>(), spoke::detail::local_size<Dimensions>())) {}

  static part make(const id<Dimensions>& point, const range<Dimensions>& extent) {
    return spoke::detail::make_item<Dimensions, false>(point, extent);
  }

  part global_, logical_, physical_;
};

/// One T for each physical work-item.
template <class T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions>&) { SPOKE_BUILTIN(void, "work_items.own", this, sizeof(private_memory)); }

  T& operator()(const h_item<Dimensions>&) { return value_; }

private:
  T value_;
};

} // namespace sycl

namespace spoke::detail {

/// The compiler knows this function by its first call, and has all work-items of a hierarchical kernel run it.
template <bool IsParallelFor, class Function> void on_each_work_item(const Function& function) {
  SPOKE_BUILTIN(void, "work_items.begin", IsParallelFor);
  function();
  SPOKE_BUILTIN(void, "work_items.end");
}

/// Visits the points of a logical range that fall to this work-item, from one dimension on.
template <int Dimension, int Dimensions, class Function>
void for_own_points(sycl::id<Dimensions> point, const sycl::range<Dimensions>& extent, Function& function) {
  if constexpr (Dimension == Dimensions) {
    function(factory::make<sycl::h_item<Dimensions>>(point, extent));
  } else {
    const std::size_t own = local_id<Dimensions>()[Dimension], step = local_size<Dimensions>()[Dimension];
    // All work-items loop equally often, which lets a CPU run them as one vector.
    for (std::size_t first = 0; first < extent[Dimension]; first += step) {
      point[Dimension] = first + own;
      if (point[Dimension] < extent[Dimension]) for_own_points<Dimension + 1>(point, extent, function);
    }
  }
}

} // namespace spoke::detail
