// The device side of reductions. The user's kernel leaves one partial result for each work-group, and a second
// kernel combines those. No atomics are used, so any type works and a result is the same on every run.
#pragma once

#include <algorithm>
#include <spoke/detail/group_collectives.hpp>
#include <spoke/detail/invokers.hpp>
#include <spoke/detail/reduction_plan.hpp>
#include <sycl/reducer.hpp>

namespace spoke::detail {

/// What sycl::reduction returns. Variable is a pointer or an accessor.
template <class T, class Operation, identity_kind Kind, int Dimensions, std::size_t Extent, class Variable>
struct reduction {
  using rule_type = reduction_rule<T, Operation, Kind>;
  using partial = typename rule_type::partial;
  using reducer = sycl::reducer<T, Operation, Dimensions, Extent, Kind>;
  static constexpr std::size_t extent = Extent;

  Variable variable;
  rule_type rule;
  bool discards_old_value;
  /// Element e of work-group g is at g * Extent + e.
  partial* inputs = nullptr;
  partial* outputs = nullptr;

  T& element(std::size_t index) const {
    if constexpr (std::is_pointer_v<Variable>)
      return variable[index];
    else
      return *variable.begin();
  }

  template <class Group> partial over_group(Group group, const partial& mine) const {
    if constexpr (Kind != identity_kind::none) {
      return {detail::reduce(group, mine.value, rule.combiner)};
    } else {
      return detail::reduce(group, mine, [this](partial left, const partial& right) {
        left.merge(rule.combiner, right);
        return left;
      });
    }
  }

  template <class Group> void publish(Group group, const reducer& mine) const {
    for (std::size_t e = 0; e < Extent; ++e) {
      const partial result = over_group(group, reducer_access::result(mine, e));
      if (group.leader()) outputs[group.get_group_linear_id() * Extent + e] = result;
    }
  }

  void combine_inputs(sycl::group<1> group, std::size_t count, bool is_last) const {
    const std::size_t step = group.get_local_linear_range() * group.get_group_linear_range();
    const std::size_t first =
        group.get_group_linear_id() * group.get_local_linear_range() + group.get_local_linear_id();
    for (std::size_t e = 0; e < Extent; ++e) {
      partial result = rule.start();
      for (std::size_t i = first; i < count; i += step) result.merge(rule.combiner, inputs[i * Extent + e]);
      result = over_group(group, result);
      if (!group.leader()) continue;
      if (!is_last) {
        outputs[group.get_group_linear_id() * Extent + e] = result;
        continue;
      }
      if (!discards_old_value) result.add(rule.combiner, element(e));
      result.store(element(e));
    }
  }
};

template <std::size_t Index, class Reduction> struct reduction_slot {
  Reduction value;
};

template <class Indices, class... Reductions> struct reduction_set;

template <std::size_t... Indices, class... Reductions>
struct reduction_set<std::index_sequence<Indices...>, Reductions...> : reduction_slot<Indices, Reductions>... {
  /// Calls body(reducers...) and publishes what it gave them.
  template <class Group, class Body> void run(Group group, const Body& body) const {
    run_with(group, body, typename Reductions::reducer(reduction_slot<Indices, Reductions>::value.rule)...);
  }

  template <class Group, class Body>
  void run_with(Group group, const Body& body, typename Reductions::reducer&&... reducers) const {
    body(reducers...);
    (reduction_slot<Indices, Reductions>::value.publish(group, reducers), ...);
  }

  template <class Function> void for_each(const Function& function) const {
    (function(reduction_slot<Indices, Reductions>::value), ...);
  }
  template <class Function> void for_each(const Function& function) {
    (function(reduction_slot<Indices, Reductions>::value), ...);
  }

  static constexpr reduction_needs needs{(0 + ... + (Reductions::extent * sizeof(typename Reductions::partial))),
                                         std::max({sizeof(typename Reductions::partial)...})};
};

template <class Kernel, class Set> struct nd_range_reduction {
  Kernel kernel;
  Set reductions;
};

template <int Dimensions> struct nd_range_reduction_invoker {
  template <class Closure> static void run(const Closure& closure) {
    const sycl::nd_item<Dimensions> item = make_nd_item<Dimensions>();
    closure.reductions.run(item.get_group(),
                           [&](auto&... reducers) { call_kernel(closure.kernel, item, reducers...); });
  }
};

template <class Kernel, class Set, int Dimensions> struct range_reduction {
  Kernel kernel;
  Set reductions;
  sycl::range<Dimensions> extent;
  range_tiling tiling;
};

/// Shows the runtime where it can run earlier kernels for this element.
template <int Dimensions> sycl::id<Dimensions> mark_visit(sycl::id<Dimensions> point) {
  std::size_t &x = point[Dimensions - 1], y = 0, z = 0;
  if constexpr (Dimensions > 1) y = point[Dimensions - 2];
  if constexpr (Dimensions > 2) z = point[0];
  SPOKE_BUILTIN(void, "visit", x, y, z);
  x = SPOKE_BUILTIN(std::size_t, "visit.element", 0U, x);
  if constexpr (Dimensions > 1) point[Dimensions - 2] = SPOKE_BUILTIN(std::size_t, "visit.element", 1U, y);
  if constexpr (Dimensions > 2) point[0] = SPOKE_BUILTIN(std::size_t, "visit.element", 2U, z);
  return point;
}

/// The range is cut into tiles of the work-group's shape, and each group takes a run of them. Neighbouring work-items
/// visit neighbouring elements at each step, which is a vector on a CPU and a coalesced access on a GPU.
/// Column is int if the range allows, or a kernel that keeps its index in an int would gather instead of load.
template <int Dimensions, class Column> struct range_reduction_invoker {
  template <class Closure> static void run(const Closure& closure) {
    const auto group = make_nd_item<Dimensions == 1 ? 1 : 2>().get_group();
    closure.reductions.run(group, [&](auto&... reducers) { visit_tiles(closure, group, reducers...); });
  }

  template <class Closure, class Group, class... Reducers>
  static void visit_tiles(const Closure& closure, Group group, Reducers&... reducers) {
    const range_tiling& tiling = closure.tiling;
    const std::size_t first = group.get_group_linear_id() * tiling.tiles_per_group;
    std::size_t left = std::min(tiling.tiles_per_group, tiling.tiles - first);
    if constexpr (Dimensions == 1) {
      visit_row(closure, {}, first, left, group.get_local_id(0), group.get_local_range(0), reducers...);
    } else {
      std::size_t row = first / tiling.tiles_per_row * group.get_local_range(0) + group.get_local_id(0);
      for (std::size_t start = first % tiling.tiles_per_row; left > 0; start = 0, row += group.get_local_range(0)) {
        const std::size_t count = std::min(left, tiling.tiles_per_row - start);
        left -= count;
        sycl::id<Dimensions> point;
        point[0] = Dimensions == 2 ? row : row / closure.extent[1];
        point[1] = Dimensions == 2 ? 0 : row % closure.extent[1];
        if (point[0] < closure.extent[0])
          visit_row(closure, point, start, count, group.get_local_id(1), group.get_local_range(1), reducers...);
      }
    }
  }

  template <class Closure, class... Reducers>
  static void visit_row(const Closure& closure, sycl::id<Dimensions> point, std::size_t first_tile, std::size_t tiles,
                        std::size_t lane, std::size_t lanes, Reducers&... reducers) {
    const auto width = static_cast<Column>(closure.extent[Dimensions - 1]);
    const auto step = static_cast<Column>(lanes);
    const auto end = static_cast<Column>(first_tile + tiles) * step;
    const auto visit = [&](Column column) {
      point[Dimensions - 1] = static_cast<std::size_t>(column);
      call_with_item(closure.kernel, mark_visit(point), closure.extent, reducers...);
    };
    // Only a row's last tile can be short. A check in the others would make a CPU mask all its loads.
    Column start = static_cast<Column>(first_tile) * step;
    for (const Column whole = std::min<Column>(end, width / step * step); start < whole; start += step)
      visit(start + static_cast<Column>(lane));
    if (start < end && start + static_cast<Column>(lane) < width) visit(start + static_cast<Column>(lane));
  }
};

template <class Set> struct combine_partial_results {
  Set reductions;
  std::size_t count;
  bool is_last;

  void operator()(sycl::nd_item<1> item) const {
    reductions.for_each([&](const auto& reduction) { reduction.combine_inputs(item.get_group(), count, is_last); });
  }
};

} // namespace spoke::detail
