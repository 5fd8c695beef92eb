// What a work-item runs: each invoker builds the argument that one form of launch passes to the user's kernel.
#pragma once

#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

namespace spoke::detail {

template <int Dimensions> bool contains(const sycl::range<Dimensions>& extent, const sycl::id<Dimensions>& point) {
  bool inside = point[0] < extent[0];
  if constexpr (Dimensions > 1) inside &= point[1] < extent[1];
  if constexpr (Dimensions > 2) inside &= point[2] < extent[2];
  return inside;
}

/// Calls a range kernel, which may take an item of either kind, an id or, in one dimension, an integer.
template <class Kernel, int Dimensions, class... Rest>
void call_with_item(const Kernel& kernel, const sycl::id<Dimensions>& point, const sycl::range<Dimensions>& extent,
                    Rest&... rest) {
  if constexpr (std::is_invocable_v<const Kernel&, sycl::item<Dimensions>, Rest&...>)
    kernel(make_item(point, extent), rest...);
  else
    kernel(make_item<Dimensions, false>(point, extent), rest...);
}

struct task_invoker {
  template <class Kernel> static void run(const Kernel& kernel) { kernel(); }
};

/// The runtime rounds a range up to whole work-groups, so some work-items have nothing to do.
template <int Dimensions> struct range_invoker {
  template <class Kernel> static void run(const Kernel& kernel) {
    const auto point = global_id<Dimensions>();
    const auto extent = launch_range<Dimensions>();
    if (contains(extent, point)) call_with_item(kernel, point, extent);
  }
};

template <int Dimensions> struct nd_range_invoker {
  template <class Kernel> static void run(const Kernel& kernel) { kernel(make_nd_item<Dimensions>()); }
};

/// The closure of a launch with one of the deprecated offsets. The launch itself starts at zero.
template <class Kernel, int Dimensions> struct offset_closure {
  Kernel kernel;
  sycl::id<Dimensions> offset;
};

template <int Dimensions> struct offset_range_invoker {
  template <class Kernel> static void run(const offset_closure<Kernel, Dimensions>& closure) {
    const auto point = global_id<Dimensions>();
    const auto extent = launch_range<Dimensions>();
    if (contains(extent, point)) closure.kernel(make_item(point + closure.offset, extent, closure.offset));
  }
};

template <int Dimensions> struct offset_nd_range_invoker {
  template <class Kernel> static void run(const offset_closure<Kernel, Dimensions>& closure) {
    closure.kernel(make_nd_item(closure.offset));
  }
};

} // namespace spoke::detail
