// sycl::atomic_ref: atomic operations on an ordinary object.
#pragma once

#include <spoke/detail/atomic_operations.hpp>
#include <sycl/access.hpp>

namespace sycl {

template <memory_order ReadModifyWriteOrder> struct memory_order_traits {
  static constexpr memory_order read_order = ReadModifyWriteOrder == memory_order::acq_rel   ? memory_order::acquire
                                             : ReadModifyWriteOrder == memory_order::release ? memory_order::relaxed
                                                                                             : ReadModifyWriteOrder;
  static constexpr memory_order write_order = ReadModifyWriteOrder == memory_order::acq_rel   ? memory_order::release
                                              : ReadModifyWriteOrder == memory_order::acquire ? memory_order::relaxed
                                                                                              : ReadModifyWriteOrder;
};

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref needs a 32-bit or 64-bit integer, float, double or a pointer");
  template <class U> using if_integer = spoke::detail::require<std::is_integral_v<U>>;
  template <class U> using if_number = spoke::detail::require<std::is_arithmetic_v<U>>;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = memory_order_traits<DefaultOrder>::read_order;
  static constexpr memory_order default_write_order = memory_order_traits<DefaultOrder>::write_order;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& object) : address_(&object) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  T load(memory_order order = default_read_order, memory_scope scope = DefaultScope) const noexcept {
    return with(order, scope).load();
  }
  void store(T operand, memory_order order = default_write_order, memory_scope scope = DefaultScope) const noexcept {
    with(order, scope).store(operand);
  }
  T exchange(T operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) const noexcept {
    return with(order, scope).exchange(operand);
  }
  operator T() const noexcept { return load(); }
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }

#define SPOKE_COMPARE_EXCHANGE(name)                                                                                   \
  bool name(T& expected, T desired, memory_order success, memory_order failure, memory_scope scope = DefaultScope)     \
      const noexcept {                                                                                                 \
    return name(expected, desired, spoke::detail::strongest(success, failure), scope);                                 \
  }                                                                                                                    \
  bool name(T& expected, T desired, memory_order order = DefaultOrder, memory_scope scope = DefaultScope)              \
      const noexcept {                                                                                                 \
    return with(order, scope).compare_exchange(expected, desired);                                                     \
  }
  SPOKE_COMPARE_EXCHANGE(compare_exchange_weak)
  SPOKE_COMPARE_EXCHANGE(compare_exchange_strong)
#undef SPOKE_COMPARE_EXCHANGE

#define SPOKE_ADDITIVE(name, op)                                                                                       \
  T name(difference_type operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope)                \
      const noexcept {                                                                                                 \
    if constexpr (std::is_pointer_v<T>) {                                                                              \
      const spoke::detail::atomic_access bytes(reinterpret_cast<std::uintptr_t*>(address_), order, scope);             \
      return reinterpret_cast<T>(bytes.name(operand * sizeof(std::remove_pointer_t<T>)));                              \
    } else {                                                                                                           \
      return with(order, scope).name(operand);                                                                         \
    }                                                                                                                  \
  }                                                                                                                    \
  T operator op## = (difference_type operand) const noexcept { return name(operand) op operand; }                      \
  T operator op##op() const noexcept { return name(1) op 1; }                                                          \
  T operator op##op(int) const noexcept { return name(1); }
  SPOKE_ADDITIVE(fetch_add, +)
  SPOKE_ADDITIVE(fetch_sub, -)
#undef SPOKE_ADDITIVE

#define SPOKE_FETCH(name, condition)                                                                                   \
  template <class U = T, condition<U> = 0>                                                                             \
  T name(T operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) const noexcept {             \
    return with(order, scope).name(operand);                                                                           \
  }
#define SPOKE_BITWISE(name, op)                                                                                        \
  SPOKE_FETCH(name, if_integer)                                                                                        \
  template <class U = T, if_integer<U> = 0> T operator op## = (T operand) const noexcept {                             \
    return name(operand) op operand;                                                                                   \
  }
  SPOKE_FETCH(fetch_min, if_number)
  SPOKE_FETCH(fetch_max, if_number)
  SPOKE_BITWISE(fetch_and, &)
  SPOKE_BITWISE(fetch_or, |)
  SPOKE_BITWISE(fetch_xor, ^)
#undef SPOKE_BITWISE
#undef SPOKE_FETCH

private:
  spoke::detail::atomic_access<T> with(memory_order order, memory_scope scope) const {
    return {address_, order, scope};
  }

  T* address_;
};

} // namespace sycl
