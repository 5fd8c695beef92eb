// The host side of reductions: appends the user's kernel, and those that finish it, to a command group.
#pragma once

#include <spoke/detail/reduction_kernels.hpp>
#include <tuple>

namespace spoke::detail {

template <class Name> struct reduction_launcher {
  /// The kernel is the last of the arguments.
  template <class Space, class... Arguments>
  SPOKE_LAUNCHES static void launch(sycl::handler& group, const Space& space, const Arguments&... arguments) {
    unpack(group, space, std::forward_as_tuple(arguments...), std::make_index_sequence<sizeof...(Arguments) - 1>());
  }

private:
  template <class Space, class... Arguments, std::size_t... Indices>
  SPOKE_LAUNCHES static void unpack(sycl::handler& group, const Space& space,
                                    const std::tuple<const Arguments&...>& arguments,
                                    std::index_sequence<Indices...> indices) {
    using set = reduction_set<decltype(indices), std::tuple_element_t<Indices, std::tuple<Arguments...>>...>;
    set reductions{{std::get<Indices>(arguments)}...};
    const std::size_t partials = run_kernel(group, space, std::get<sizeof...(Indices)>(arguments), reductions);
    finish(group, combine_partial_results<set>{reductions, partials, false});
  }

  template <class Set> static void make_room(sycl::handler& group, Set& reductions, std::size_t groups) {
    reductions.for_each([&](auto& reduction) {
      reduction.inputs = reduction.outputs;
      const std::size_t bytes = groups * reduction.extent * sizeof(*reduction.outputs);
      reduction.outputs =
          static_cast<decltype(reduction.outputs)>(bytes == 0 ? nullptr : reduction_hook::temporary(group, bytes));
    });
  }

  /// Each returns the number of work-groups.
  template <int Dimensions, class Kernel, class Set>
  SPOKE_LAUNCHES static std::size_t run_kernel(sycl::handler& group, const sycl::range<Dimensions>& space,
                                               const Kernel& kernel, Set& reductions) {
    using closure = range_reduction<Kernel, Set, Dimensions>;
    using name = kernel_name<Name, Kernel>;
    device_code* code = space[Dimensions - 1] <= longest_narrow_row
                            ? kernel_code<name, range_reduction_invoker<Dimensions, int>, closure>()
                            : kernel_code<name, range_reduction_invoker<Dimensions, std::ptrdiff_t>, closure>();
    const range_plan plan = plan_range_reduction(limits_for(group, code), shape_of(space), Set::needs);
    make_room(group, reductions, plan.groups);
    const closure work{kernel, reductions, space, plan.tiling};
    reduction_hook::append(group, {code, &work, sizeof work, plan.shape});
    return plan.groups;
  }

  template <int Dimensions, class Kernel, class Set>
  SPOKE_LAUNCHES static std::size_t run_kernel(sycl::handler& group, const sycl::nd_range<Dimensions>& space,
                                               const Kernel& kernel, Set& reductions) {
    // A bad work-group size is reported by the launch.
    const std::size_t groups =
        space.get_global_range().size() / std::max<std::size_t>(space.get_local_range().size(), 1);
    make_room(group, reductions, groups);
    const nd_range_reduction<Kernel, Set> work{kernel, reductions};
    reduction_hook::append(group, describe_launch<kernel_name<Name, Kernel>, nd_range_reduction_invoker<Dimensions>>(
                                      work, shape_of(space)));
    return groups;
  }

  template <class Set> SPOKE_LAUNCHES static void finish(sycl::handler& group, combine_partial_results<Set> step) {
    device_code* code = kernel_code<finish_reduction, nd_range_invoker<1>, decltype(step)>();
    while (!step.is_last) {
      const launch_shape shape = plan_combination(limits_for(group, code), step.count, Set::needs);
      const std::size_t groups = shape.global[0] / shape.local[0];
      step.is_last = groups == 1;
      make_room(group, step.reductions, step.is_last ? 0 : groups);
      reduction_hook::append(group, {code, &step, sizeof step, shape});
      step.count = groups;
    }
  }
};

} // namespace spoke::detail
