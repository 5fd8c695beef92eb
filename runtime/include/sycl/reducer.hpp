// sycl::reducer: what a kernel combines its values into.
#pragma once

#include <spoke/detail/partial_result.hpp>
#include <sycl/functional.hpp>

namespace sycl {

template <class T, class BinaryOperation, int Dimensions, std::size_t Extent = 1,
          spoke::detail::identity_kind Kind = spoke::detail::default_identity_kind<BinaryOperation, T>>
class reducer;

template <class T, class BinaryOperation, spoke::detail::identity_kind Kind>
class reducer<T, BinaryOperation, 0, 1, Kind> {
  using rule = spoke::detail::reduction_rule<T, BinaryOperation, Kind>;
  using operation = spoke::detail::operation;
  template <operation Wanted, class Operation>
  using if_is = std::enable_if_t<spoke::detail::operation_of<Operation, T> == Wanted, int>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = 0;

  explicit reducer(const rule& how) : rule_(how), result_(how.start()) {}
  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  reducer& combine(const T& partial) {
    result_.add(rule_.combiner, partial);
    return *this;
  }

  template <class Rule = rule> auto identity() const -> decltype(std::declval<const Rule&>().identity()) {
    return rule_.identity();
  }

  template <class Op = BinaryOperation, if_is<operation::plus, Op> = 0> reducer& operator+=(const T& partial) {
    return combine(partial);
  }
  template <class Op = BinaryOperation, if_is<operation::multiplies, Op> = 0> reducer& operator*=(const T& partial) {
    return combine(partial);
  }
  template <class Op = BinaryOperation, if_is<operation::bit_and, Op> = 0> reducer& operator&=(const T& partial) {
    return combine(partial);
  }
  template <class Op = BinaryOperation, if_is<operation::bit_or, Op> = 0> reducer& operator|=(const T& partial) {
    return combine(partial);
  }
  template <class Op = BinaryOperation, if_is<operation::bit_xor, Op> = 0> reducer& operator^=(const T& partial) {
    return combine(partial);
  }
  template <class Op = BinaryOperation, if_is<operation::plus, Op> = 0> reducer& operator++() { return combine(T(1)); }
  template <class Op = BinaryOperation, if_is<operation::plus, Op> = 0> void operator++(int) { combine(T(1)); }

private:
  friend struct spoke::detail::reducer_access;
  const typename rule::partial& result(std::size_t) const { return result_; }

  [[no_unique_address]] rule rule_;
  typename rule::partial result_;
};

/// For a reduction over a span.
template <class T, class BinaryOperation, std::size_t Extent, spoke::detail::identity_kind Kind>
class reducer<T, BinaryOperation, 1, Extent, Kind> {
  using rule = spoke::detail::reduction_rule<T, BinaryOperation, Kind>;
  using element = reducer<T, BinaryOperation, 0, 1, Kind>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = 1;

  explicit reducer(const rule& how) : rule_(how) {
    for (std::size_t i = 0; i < Extent; ++i) ::new (static_cast<void*>(elements_ + i)) element(how);
  }
  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;
  // A device-copyable type's destructor does nothing, so the elements need none.
  ~reducer() {}

  element& operator[](std::size_t index) { return elements_[index]; }

  template <class Rule = rule> auto identity() const -> decltype(std::declval<const Rule&>().identity()) {
    return rule_.identity();
  }

private:
  friend struct spoke::detail::reducer_access;
  const typename rule::partial& result(std::size_t index) const {
    return spoke::detail::reducer_access::result(elements_[index], 0);
  }

  [[no_unique_address]] rule rule_;
  union {
    element elements_[Extent == 0 ? 1 : Extent];
  };
};

} // namespace sycl
