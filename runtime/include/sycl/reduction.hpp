// sycl::reduction: names a variable that a parallel_for reduces into.
#pragma once

#include <spoke/detail/reduction_launcher.hpp>
#include <sycl/accessor.hpp>
#include <sycl/buffer.hpp>
#include <sycl/property_list.hpp>
#include <sycl/span.hpp>

namespace spoke::detail {

template <class T> struct same_type {
  using type = T;
};

/// Keeps an identity out of deduction, so that 0 serves for a float.
template <class T> using identity_for = const typename same_type<T>::type&;

/// Tells the overloads with an identity and a combiner from those with a combiner and properties.
template <class Operation>
using if_combiner = std::enable_if_t<!std::is_convertible_v<Operation, sycl::property_list>, int>;

template <class T, int Dimensions, std::size_t Extent, class Variable, class Operation, class... Identity>
auto make_reduction(const Variable& variable, const Operation& combiner, const sycl::property_list& properties,
                    const Identity&... identity) {
  static_assert(Extent != sycl::dynamic_extent, "a reduction over a span needs the span's extent at compile time");
  constexpr identity_kind kind = sizeof...(Identity) != 0 ? identity_kind::given : default_identity_kind<Operation, T>;
  const bool discards = properties.has_property<sycl::property::reduction::initialize_to_identity>();
  if (discards && kind == identity_kind::none)
    fail(sycl::errc::invalid,
         "initialize_to_identity needs an identity, and none is known for this operation and type. "
         "Pass one to sycl::reduction.");
  return reduction<T, Operation, kind, Dimensions, Extent, Variable>{variable, {combiner, identity...}, discards};
}

template <class T, int Dimensions, class Allocator>
sycl::accessor<T, Dimensions> reduction_variable(sycl::buffer<T, Dimensions, Allocator>& variable,
                                                 sycl::handler& group) {
  if (variable.size() != 1)
    fail(sycl::errc::invalid,
         "The buffer of a reduction must have exactly one element. For more, reduce into a span of USM.");
  return {variable, group};
}

} // namespace spoke::detail

namespace sycl {

template <class T, int Dimensions, class Allocator, class BinaryOperation>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler& group, BinaryOperation combiner,
               const property_list& properties = {}) {
  return spoke::detail::make_reduction<T, 0, 1>(spoke::detail::reduction_variable(variable, group), combiner,
                                                properties);
}

template <class T, int Dimensions, class Allocator, class BinaryOperation,
          spoke::detail::if_combiner<BinaryOperation> = 0>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler& group, spoke::detail::identity_for<T> identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return spoke::detail::make_reduction<T, 0, 1>(spoke::detail::reduction_variable(variable, group), combiner,
                                                properties, identity);
}

template <class T, class BinaryOperation>
auto reduction(T* variable, BinaryOperation combiner, const property_list& properties = {}) {
  return spoke::detail::make_reduction<T, 0, 1>(variable, combiner, properties);
}

template <class T, class BinaryOperation, spoke::detail::if_combiner<BinaryOperation> = 0>
auto reduction(T* variable, spoke::detail::identity_for<T> identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return spoke::detail::make_reduction<T, 0, 1>(variable, combiner, properties, identity);
}

template <class T, std::size_t Extent, class BinaryOperation>
auto reduction(span<T, Extent> variables, BinaryOperation combiner, const property_list& properties = {}) {
  return spoke::detail::make_reduction<T, 1, Extent>(variables.data(), combiner, properties);
}

template <class T, std::size_t Extent, class BinaryOperation, spoke::detail::if_combiner<BinaryOperation> = 0>
auto reduction(span<T, Extent> variables, spoke::detail::identity_for<T> identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return spoke::detail::make_reduction<T, 1, Extent>(variables.data(), combiner, properties, identity);
}

} // namespace sycl
