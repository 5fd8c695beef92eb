// How the values of a reduction are combined, with or without an identity to start from.
#pragma once

#include <cstddef>
#include <new>
#include <sycl/functional.hpp>

namespace spoke::detail {

enum class identity_kind { known, given, none };

template <class Operation, class T>
inline constexpr identity_kind default_identity_kind =
    sycl::has_known_identity_v<Operation, T> ? identity_kind::known : identity_kind::none;

/// A result that began as the identity.
template <class T> struct total_result {
  T value;

  template <class Operation> void add(const Operation& combiner, const T& x) {
    value = static_cast<T>(combiner(value, x));
  }
  template <class Operation> void merge(const Operation& combiner, const total_result& other) {
    add(combiner, other.value);
  }
  void store(T& variable) const { variable = value; }
};

/// A result that may have no value yet. T need not have a default constructor.
template <class T> class optional_result {
public:
  template <class Operation> void add(const Operation& combiner, const T& x) {
    const T combined = present_ ? static_cast<T>(combiner(value(), x)) : x;
    ::new (static_cast<void*>(bytes_)) T(combined);
    present_ = true;
  }
  template <class Operation> void merge(const Operation& combiner, const optional_result& other) {
    if (other.present_) add(combiner, other.value());
  }
  void store(T& variable) const {
    if (present_) variable = value();
  }

private:
  const T& value() const { return *std::launder(reinterpret_cast<const T*>(bytes_)); }

  alignas(T) unsigned char bytes_[sizeof(T)] = {};
  bool present_ = false;
};

template <class T, class Operation, identity_kind Kind> struct reduction_rule;

template <class T, class Operation> struct reduction_rule<T, Operation, identity_kind::known> {
  using partial = total_result<T>;
  [[no_unique_address]] Operation combiner;

  T identity() const { return sycl::known_identity_v<Operation, T>; }
  partial start() const { return {identity()}; }
};

template <class T, class Operation> struct reduction_rule<T, Operation, identity_kind::given> {
  using partial = total_result<T>;
  [[no_unique_address]] Operation combiner;
  T given;

  T identity() const { return given; }
  partial start() const { return {given}; }
};

template <class T, class Operation> struct reduction_rule<T, Operation, identity_kind::none> {
  using partial = optional_result<T>;
  [[no_unique_address]] Operation combiner;

  partial start() const { return {}; }
};

struct reducer_access {
  template <class Reducer> static const auto& result(const Reducer& reducer, std::size_t index) {
    return reducer.result(index);
  }
};

} // namespace spoke::detail
