// What a work-item runs: each invoker builds the argument that one form of launch passes to the user's kernel.
#pragma once

#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/specialization.hpp>

namespace spoke::detail {

template <int Dimensions> bool contains(const sycl::range<Dimensions>& extent, const sycl::id<Dimensions>& point) {
  bool inside = point[0] < extent[0];
  if constexpr (Dimensions > 1) inside &= point[1] < extent[1];
  if constexpr (Dimensions > 2) inside &= point[2] < extent[2];
  return inside;
}

template <class Kernel, class... Arguments> constexpr bool takes() {
  if constexpr (std::is_invocable_v<const Kernel&, Arguments...>)
    return true;
  else
    return std::is_invocable_v<const Kernel&, Arguments..., sycl::kernel_handler>;
}

/// Any kernel may take a kernel_handler last.
template <class Kernel, class... Arguments> void call_kernel(const Kernel& kernel, Arguments&&... arguments) {
  if constexpr (std::disjunction_v<std::is_invocable<const Kernel&, Arguments...>,
                                   std::negation<std::is_invocable<const Kernel&, Arguments..., sycl::kernel_handler>>>)
    kernel(static_cast<Arguments&&>(arguments)...);
  else
    kernel(static_cast<Arguments&&>(arguments)..., factory::make<sycl::kernel_handler>());
}

/// Calls a range kernel, which may take an item of either kind, an id or, in one dimension, an integer.
template <class Kernel, int Dimensions, class... Rest>
void call_with_item(const Kernel& kernel, const sycl::id<Dimensions>& point, const sycl::range<Dimensions>& extent,
                    Rest&... rest) {
  call_kernel(kernel, make_item<Dimensions, takes<Kernel, sycl::item<Dimensions>, Rest&...>()>(point, extent), rest...);
}

struct task_invoker {
  template <class Kernel> static void run(const Kernel& kernel) { call_kernel(kernel); }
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
  template <class Kernel> static void run(const Kernel& kernel) { call_kernel(kernel, make_nd_item<Dimensions>()); }
};

template <int Dimensions> struct work_group_invoker {
  template <class Kernel> static void run(const Kernel& kernel) {
    SPOKE_BUILTIN(void, "work_items.group_scope");
    call_kernel(kernel, factory::make<sycl::group<Dimensions>>());
  }
};

/// The closure of a launch over a range with the deprecated offset. The launch itself starts at zero.
template <class Kernel, int Dimensions> struct offset_closure {
  Kernel kernel;
  sycl::id<Dimensions> offset;
};

template <int Dimensions> struct offset_range_invoker {
  template <class Kernel> static void run(const offset_closure<Kernel, Dimensions>& closure) {
    const auto point = global_id<Dimensions>();
    const auto extent = launch_range<Dimensions>();
    if (contains(extent, point)) call_kernel(closure.kernel, make_item(point + closure.offset, extent, closure.offset));
  }
};

} // namespace spoke::detail
