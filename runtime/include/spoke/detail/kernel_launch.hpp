// One launch with its types erased, so that all the work of submitting it is done outside templates.
#pragma once

#include <spoke/detail/device_code.hpp>
#include <spoke/detail/invokers.hpp>
#include <sycl/exception.hpp>
#include <sycl/nd_range.hpp>

namespace spoke::detail {

/// In OpenCL's order: dimension 0 varies fastest, so it is SYCL's last.
struct launch_shape {
  unsigned dimensions = 1;
  /// If false, the runtime picks the work-group and may round the range up.
  bool has_groups = false;
  std::size_t global[3] = {1, 1, 1};
  std::size_t local[3] = {1, 1, 1};
  std::size_t offset[3] = {0, 0, 0};
  /// For a reduction over a range, that range.
  std::size_t visited[3] = {0, 0, 0};
};

template <int Dimensions> launch_shape shape_of(const sycl::range<Dimensions>& space) {
  launch_shape shape;
  shape.dimensions = Dimensions;
  for (int d = 0; d < Dimensions; ++d) shape.global[d] = space[Dimensions - 1 - d];
  return shape;
}

template <int Dimensions> launch_shape shape_of(const sycl::nd_range<Dimensions>& space) {
  launch_shape shape = shape_of(space.get_global_range());
  shape.has_groups = true;
  for (int d = 0; d < Dimensions; ++d) {
    shape.local[d] = space.get_local_range()[Dimensions - 1 - d];
    shape.offset[d] = space.get_offset()[Dimensions - 1 - d];
  }
  return shape;
}

/// Only views the closure.
struct kernel_launch {
  device_code* code;
  const void* closure;
  std::size_t closure_size;
  launch_shape shape;
};

/// Name is void for a kernel that the user did not name.
template <class Name, class Kernel> using kernel_name = std::conditional_t<std::is_void_v<Name>, Kernel, Name>;

template <class Space>
using invoker_for = std::conditional_t<std::is_same_v<Space, sycl::range<Space::dimensions>>,
                                       range_invoker<Space::dimensions>, nd_range_invoker<Space::dimensions>>;

template <class Name, class Invoker, class Closure>
SPOKE_LAUNCHES kernel_launch describe_launch(const Closure& closure, const launch_shape& shape) {
  static_assert(std::is_class_v<Closure>, "a kernel must be a lambda or a function object, not a function");
  return {kernel_code<kernel_name<Name, Closure>, Invoker, Closure>(), __builtin_addressof(closure), sizeof(Closure),
          shape};
}

} // namespace spoke::detail
